"""Reads from clang's syntax tree what the public headers declare and leave to the libraries."""

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

Node = dict[str, Any]

FUNCTIONS = {
    "FunctionDecl",
    "CXXMethodDecl",
    "CXXConstructorDecl",
    "CXXConversionDecl",
    "CXXDestructorDecl",
}


class DeclarationError(Exception):
    pass


@dataclass(frozen=True)
class Scope:
    namespace: str = ""
    # The class, such as "Dense<const V>", or nothing.
    owner: str = ""
    # The template parameters of each enclosing class, from the outside in.
    parameters: tuple[tuple[str, ...], ...] = ()
    # The types that the enclosing classes declare: each name, with its class.
    member_types: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Declaration:
    scope: Scope
    kind: str
    name: str
    parameters: tuple[str, ...]
    signature: str
    argument_types: tuple[str, ...]
    is_static: bool

    @property
    def all_parameters(self) -> tuple[str, ...]:
        return (*(name for level in self.scope.parameters for name in level), *self.parameters)

    def __str__(self) -> str:
        return "::".join(filter(None, (self.scope.namespace, self.scope.owner, self.name)))


def parse(clang: str, source: str, flags: list[str]) -> list[Node]:
    """The top-level declarations of a source text that have "rowan" in their name."""
    dump = ["-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=rowan"]
    command = [clang, "-std=c++20", "-fsyntax-only", *flags, *dump, "-x", "c++", "-"]
    text = subprocess.run(
        command, input=source, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout
    decoder = json.JSONDecoder()
    return [decoder.raw_decode(text, at.start())[0] for at in re.finditer(r"^\{", text, re.M)]


def children(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") in kinds]


def descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in node.get("inner", []):
        yield from descendants(child)


def has_body(function: Node) -> bool:
    flags = ("isImplicit", "explicitlyDefaulted", "explicitlyDeleted", "pure")
    return any(map(function.get, flags)) or bool(children(function, "CompoundStmt", "CXXTryStmt"))


def template_parameters(node: Node) -> tuple[str, ...]:
    kinds = ("TemplateTypeParmDecl", "NonTypeTemplateParmDecl", "TemplateTemplateParmDecl")
    return tuple(child.get("name", "unnamed") for child in children(node, *kinds))


def spell(node: Node, levels: tuple[tuple[str, ...], ...]) -> str:
    """A node's type. In partial specialisations, clang gives parameters by their position."""
    text: str = node["type"]["qualType"]
    return re.sub(r"type-parameter-(\d+)-(\d+)", lambda m: levels[int(m[1])][int(m[2])], text)


def enter_class(node: Node, scope: Scope, parameters: tuple[str, ...]) -> Scope:
    levels = (*scope.parameters, parameters) if parameters else scope.parameters
    arguments = [spell(child, levels) for child in children(node, "TemplateArgument")]
    name = node.get("name", "")
    if parameters:
        name += f"<{', '.join(arguments or parameters)}>"
    types = children(node, "TypeAliasDecl", "TypedefDecl", "EnumDecl", "CXXRecordDecl")
    owner = "::".join(filter(None, (scope.owner, name)))
    members = [(t["name"], owner) for t in types if "name" in t and not t.get("isImplicit")]
    return Scope(scope.namespace, owner, levels, (*scope.member_types, *members))


def functions(
    node: Node, scope: Scope, parameters: tuple[str, ...] = ()
) -> Iterator[tuple[Node, Scope, tuple[str, ...]]]:
    kind = node.get("kind")
    if kind in FUNCTIONS:
        yield node, scope, parameters
        return
    if kind in ("ClassTemplateDecl", "FunctionTemplateDecl"):
        # The first is the template itself; the rest are instantiations.
        pattern = children(node, "CXXRecordDecl", *FUNCTIONS)[:1]
        for child in pattern:
            yield from functions(child, scope, template_parameters(node))
        return
    if kind == "NamespaceDecl":
        scope = replace(scope, namespace=f"{scope.namespace}::{node['name']}".lstrip(":"))
    elif kind == "CXXRecordDecl":
        scope = enter_class(node, scope, parameters)
    elif kind == "ClassTemplatePartialSpecializationDecl":
        scope = enter_class(node, scope, template_parameters(node))
    elif kind == "FriendDecl":
        scope = Scope(scope.namespace)
    elif kind != "LinkageSpecDecl":
        return
    for child in node.get("inner", []):
        yield from functions(child, scope)


def undefined(tree: list[Node]) -> list[Declaration]:
    """Each function that no header defines. Every one of them must be exported."""
    found = [entry for node in tree for entry in functions(node, Scope())]
    earlier = {node["id"]: node.get("previousDecl") for node, _, _ in found}
    defined = set()
    for node, _, _ in found:
        declaration = node["id"] if has_body(node) else None
        while declaration:
            defined.add(declaration)
            declaration = earlier.get(declaration)

    result = []
    for node, scope, parameters in found:
        if node["id"] in defined or "previousDecl" in node:
            continue
        levels = (*scope.parameters, parameters)
        declaration = Declaration(
            scope,
            node["kind"],
            node["name"],
            parameters,
            spell(node, levels),
            tuple(spell(argument, levels) for argument in children(node, "ParmVarDecl")),
            node.get("storageClass") == "static",
        )
        if not children(node, "VisibilityAttr", "DLLExportAttr"):
            raise DeclarationError(f"{declaration} has neither a definition nor ROWAN_API")
        if node.get("virtual"):
            raise DeclarationError(f"{declaration} is virtual, so its address names no symbol")
        result.append(declaration)
    return result
