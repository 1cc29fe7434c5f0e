// rowan._core, which python/rowan/_core.pyi describes.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/solver.hpp"
#include "rowan/config.hpp"
#include "rowan/error.hpp"

namespace rowan::python {
namespace {

namespace nb = nanobind;

/// It is also the built-in exception that a Python program would expect.
template <class E>
void add_error(nb::module_& m, const char* name, PyObject* built_in) {
  const nb::exception<E> registered(m, name, nb::make_tuple(m.attr("Error"), nb::handle(built_in)));
}

void add_errors(nb::module_& m) {
  const nb::exception<Error> base(m, "Error");
  add_error<ArgumentError>(m, "ArgumentError", PyExc_ValueError);
  add_error<DimensionError>(m, "DimensionError", PyExc_ValueError);
  add_error<MemorySpaceError>(m, "MemorySpaceError", PyExc_ValueError);
  add_error<OverflowError>(m, "OverflowError", PyExc_OverflowError);
  add_error<AllocationError>(m, "AllocationError", PyExc_MemoryError);
  add_error<UnsupportedError>(m, "UnsupportedError", PyExc_NotImplementedError);
  add_error<DeviceError>(m, "DeviceError", PyExc_RuntimeError);
  add_error<NumericalError>(m, "NumericalError", PyExc_ArithmeticError);
}

std::string represent(const ColumnResult& r) {
  return nb::str("<{} after {} iterations, relative residual {:.1e}>")
      .format(to_string(r.status()), r.iterations(), r.relative_residual())
      .c_str();
}

void add_results(nb::module_& m) {
  nb::class_<ColumnResult>(m, "ColumnResult", "The outcome for one right-hand side.")
      .def_prop_ro("converged", &ColumnResult::converged)
      .def_prop_ro("status", [](const ColumnResult& r) { return to_string(r.status()); })
      .def_prop_ro("iterations", &ColumnResult::iterations)
      .def_prop_ro("residual", &ColumnResult::residual)
      .def_prop_ro("relative_residual", &ColumnResult::relative_residual)
      // SciPy's solvers return a number in this place, which is true for a failure.
      .def("__bool__",
           [](const ColumnResult& /*r*/) -> bool {
             throw nb::type_error("a result is neither true nor false; ask for its .converged");
           })
      .def("__repr__", &represent);
  nb::class_<SolveResult, ColumnResult>(m, "SolveResult",
                                        "The outcome of a solve: its worst column's.")
      .def("column", &SolveResult::column);
}

void add_solver(nb::module_& m) {
  // A conversion would copy, and the copy of an output would be lost.
  const auto array = [](const char* name) { return nb::arg(name).noconvert(); };
  nb::class_<CsrArrays>(m, "CsrArrays")
      .def(
          "__init__",
          [](CsrArrays* self, Size rows, Size cols, const Input& offsets, const Input& indices,
             const Input& values) { new (self) CsrArrays{rows, cols, offsets, indices, values}; },
          nb::arg("rows"), nb::arg("cols"), array("offsets"), array("indices"), array("values"));
  nb::class_<AnySolver>(m, "Solver")
      .def(nb::init<const CsrArrays&, const std::string&, const std::optional<std::string>&>(),
           nb::arg("a"), nb::arg("configuration"), nb::arg("executor").none())
      .def("update", &AnySolver::update)
      .def("solve", &AnySolver::solve, array("b"), array("x"))
      .def("apply", &AnySolver::apply, array("b"), array("x"), nb::arg("adjoint"))
      .def("executor", &AnySolver::executor)
      .def("description", &AnySolver::description)
      .def("configuration", &AnySolver::configuration);
}

}  // namespace
}  // namespace rowan::python

NB_MODULE(_core, m) {
  rowan::python::add_errors(m);
  rowan::python::add_results(m);
  rowan::python::add_solver(m);
  m.def("defaults", [](const std::string& name) { return rowan::to_json(rowan::from_json(name)); });
  m.def("method_names", &rowan::method_names, "Every name that a method's type can be.");
}
