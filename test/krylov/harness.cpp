#include "test/krylov/harness.hpp"

#include <utility>

namespace rowan::test::krylov {
namespace {

template <class V>
Method preconditioner_in(Inverse inverse) {
  if (inverse != Inverse::separate) return inverse == Inverse::fused ? Method(Jacobi{}) : Method();
  return custom<V>("separate", [](const LinOp<V>& p) { return Jacobi{}.setup(p); });
}

template <class V>
Outcome solve_in(const Executor& exec, const Method& method, const Matrix& a, const Values& b) {
  Entries<V> entries{a.rows, a.cols};
  for (const auto& [row, col, value] : a.list) {
    entries.list.push_back({row, col, number<V>(value.real(), value.imag())});
  }
  std::vector<V> rhs;
  rhs.reserve(b.size());
  for (const Exact value : b) rhs.push_back(number<V>(value.real(), value.imag()));
  const Solved<V> solved = solve(exec, method, entries, rhs);
  const std::vector<V> x = solved.x.to_vector();
  return {solved.result, {x.begin(), x.end()}, solved.relative_residual};
}

template <class V>
constexpr Type type_of(const char* name) noexcept {
  return {name,
          !std::is_same_v<V, Real<V>>,
          epsilon<V>,
          epsilon<V> > 1e-10 ? 1e-5 : 1e-8,
          preconditioner_in<V>,
          solve_in<V>};
}

void with_named(const std::vector<std::pair<const char*, Method>>& methods, const Body& body) {
  for (const auto& method : methods) {
    SCOPED_TRACE(method.first);
    on_each_executor([&](const Executor& exec) { body(exec, method.second); });
  }
}

}  // namespace

const Type real_double = type_of<double>("double");
const Type complex_double = type_of<Exact>("complex double");

void with_each_type(const std::function<void(const Type&)>& body) {
  for (const Type& type : {type_of<float>("float"), real_double,
                           type_of<std::complex<float>>("complex float"), complex_double}) {
    SCOPED_TRACE(type.name);
    body(type);
  }
}

void with_general_methods(const Options& options, const Body& body) {
  const auto& [stop, m, callback] = options;
  with_named({{"cgs", Cgs{stop, m, callback}},
              {"idr(1)", Idr{stop, m, callback, 1}},
              {"idr(4)", Idr{stop, m, callback}},
              {"idr(6)", Idr{stop, m, callback, 6}},
              {"gcr", Gcr{stop, m, callback, 11}},
              {"flexible gmres", Gmres{stop, m, callback, 11, true, true}},
              {"narrow gmres", Gmres{stop, m, callback, 11, true, false, StoredAs::float32}},
              {"both", Gmres{stop, m, callback, 10, true, true, StoredAs::float32}}},
             body);
}

void with_all_methods(const Options& options, const Body& body) {
  const auto& [stop, m, callback] = options;
  with_named({{"fcg", Fcg{stop, m, callback}},
              {"pipelined cg", PipelinedCg{stop, m, callback}},
              {"minres", Minres{stop, m, callback}}},
             body);
  with_general_methods(options, body);
}

Matrix dominant_of(const Type& type, Size n, bool hermitian) {
  Matrix a = dominant<Exact>(n, hermitian, 1);
  for (Triplet<Exact>& entry : a.list) {
    if (!type.is_complex) entry.value.imag(0);
  }
  return a;
}

Values values_of(const Type& type, Size n) {
  if (type.is_complex) return random_values<Exact>(n, 2);
  const std::vector<double> parts = random_values<double>(n, 2);
  return {parts.begin(), parts.end()};
}

Matrix diagonal_of(const Values& entries) {
  Matrix a{std::ssize(entries), std::ssize(entries)};
  for (Size i = 0; i < a.rows; ++i) a.list.push_back({i, i, entries[std::size_t(i)]});
  return a;
}

double distance(const Values& x, const Values& y) {
  double difference = 0;
  double size = 0;
  for (std::size_t i = 0; i < y.size(); ++i) {
    difference = std::hypot(difference, std::abs(x.at(i) - y[i]));
    size = std::hypot(size, std::abs(y[i]));
  }
  return difference / size;
}

}  // namespace rowan::test::krylov
