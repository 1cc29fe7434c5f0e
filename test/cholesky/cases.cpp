#include "test/cholesky/cases.hpp"

#include <numeric>
#include <set>
#include <type_traits>

namespace rowan::test::definite {
namespace {

template <class V>
class Typed final : public Subject {
 public:
  Typed(const Executor& exec, const Method& method, const Matrix& a)
      : exec_(exec), solver_(method.setup(matrix(a))) {}

  static Place place(const Executor& exec) {
    return {exec, !std::is_same_v<V, Real<V>>, epsilon<V>,
            [](const Executor& on, const Method& method, const Matrix& a) {
              return std::unique_ptr<Subject>(std::make_unique<Typed>(on, method, a));
            }};
  }

  Vectors apply(const Vectors& b, Size cols) override {
    const Dense<V> x = with_gaps(Vectors(b.size(), not_a_number<Exact>), cols, 2);
    solver_.apply(with_gaps(b, cols, 1), x);
    const std::vector<V> values = x.to_vector();
    return {values.begin(), values.end()};
  }

  SolveResult solve(const Vectors& b, Vectors& x, Size cols) override {
    const Dense<V> guess = with_gaps(x, cols, 2);
    const SolveResult result = solver_.solve(with_gaps(b, cols, 1), guess);
    const std::vector<V> values = guess.to_vector();
    x.assign(values.begin(), values.end());
    return result;
  }

  void update(const Matrix& a) override { solver_.update(matrix(a)); }
  std::string description() const override { return solver_.description(); }

 private:
  static V narrow(Exact value) { return number<V>(value.real(), value.imag()); }

  Csr<V> matrix(const Matrix& a) const {
    Entries<V> narrowed{a.rows, a.cols};
    for (const auto& e : a.list) narrowed.list.push_back({e.row, e.col, narrow(e.value)});
    return narrowed.on(exec_);
  }

  Dense<V> with_gaps(const Vectors& values, Size cols, Size gap) const {
    const Size rows = std::ssize(values) / cols;
    std::vector<V> wide(std::size_t(rows * (cols + gap)), not_a_number<V>);
    for (Size k = 0; k < rows * cols; ++k) wide[k + (k / cols + 1) * gap] = narrow(values[k]);
    return Dense<V>::from_host(exec_, rows, cols + gap, wide).columns(gap, cols);
  }

  Executor exec_;
  Solver<V> solver_;
};

/// With parts that are multiples of 2⁻⁸.
Vectors coarse_values(Size count, bool is_complex, std::uint64_t seed) {
  Vectors values = random_values<Exact>(count, seed);
  for (Exact& v : values) {
    v = Exact(std::round(v.real() * 256), is_complex ? std::round(v.imag() * 256) : 0) / 256.0;
  }
  return values;
}

}  // namespace

Shape grid(Size nx, Size ny, Size nz) {
  Shape shape{"grid", nx * ny * nz};
  for (Size v = 0; v < shape.vertices; ++v) {
    if (v % nx > 0) shape.edges.emplace_back(v, v - 1);
    if (v / nx % ny > 0) shape.edges.emplace_back(v, v - nx);
    if (v >= nx * ny) shape.edges.emplace_back(v, v - nx * ny);
  }
  return shape;
}

Shape clique(Size vertices) {
  Shape shape{"clique", vertices};
  for (Size v = 0; v < vertices; ++v) {
    for (Size w = 0; w < v; ++w) shape.edges.emplace_back(v, w);
  }
  return shape;
}

Shape star(Size vertices) {
  Shape shape{"star", vertices};
  for (Size v = 0; v + 1 < vertices; ++v) shape.edges.emplace_back(vertices - 1, v);
  return shape;
}

Shape random_graph(Size vertices, Size edges, std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  std::set<std::pair<Size, Size>> drawn;
  for (Size k = 0; k < edges; ++k) {
    const Size v = Size(bits() % std::uint64_t(vertices)),
               w = Size(bits() % std::uint64_t(vertices));
    if (v != w) drawn.emplace((std::max)(v, w), (std::min)(v, w));
  }
  return {"random graph", vertices, {drawn.begin(), drawn.end()}};
}

Shape shuffled(Shape shape) {
  std::mt19937_64 bits(3);
  std::vector<Size> names(std::size_t(shape.vertices));
  std::iota(names.begin(), names.end(), 0);
  for (std::size_t k = names.size(); k > 1; --k) std::swap(names[k - 1], names[bits() % k]);
  for (auto& edge : shape.edges) edge = {names[edge.first], names[edge.second]};
  return shape;
}

Matrix matrix_on(const Shape& shape, bool is_complex, std::uint64_t seed) {
  Matrix a{shape.vertices, shape.vertices};
  std::vector<double> diagonal(std::size_t(a.rows), 0.125);
  const Vectors values = coarse_values(std::ssize(shape.edges), is_complex, seed);
  for (std::size_t k = 0; k < values.size(); ++k) {
    const auto [v, w] = shape.edges[k];
    a.list.push_back({v, w, values[k]});
    a.list.push_back({w, v, std::conj(values[k])});
    for (const Size end : {v, w}) diagonal[end] += std::ceil(std::abs(values[k]) * 256) / 256;
  }
  for (Size v = 0; v < a.rows; ++v) a.list.push_back({v, v, diagonal[v]});
  return a;
}

Matrix scaled(Matrix a, double factor) {
  for (auto& entry : a.list) entry.value *= factor;
  return a;
}

Vectors Place::random(Size count, std::uint64_t seed) const {
  return coarse_values(count, is_complex, seed);
}

void on_each_type(const Executor& exec, const std::function<void(const Place&)>& body) {
  for (const Place& place :
       {Typed<float>::place(exec), Typed<double>::place(exec),
        Typed<std::complex<float>>::place(exec), Typed<std::complex<double>>::place(exec)}) {
    SCOPED_TRACE(testing::Message() << "complex: " << place.is_complex << ", ε: " << place.epsilon);
    body(place);
  }
}

void everywhere(const std::function<void(const Place&)>& body) {
  on_each_executor([&](const Executor& exec) { on_each_type(exec, body); });
}

double backward_error(const Matrix& a, const Vectors& b, const Vectors& x, Size cols) {
  const Product ax = product(a, x, cols);
  double worst = 0;
  for (Size col = 0; col < cols; ++col) {
    double residual = 0, bound = 0;
    for (Size k = col; k < std::ssize(b); k += cols) {
      if (std::isnan(ax.bounds[k])) return HUGE_VAL;
      residual = (std::max)(residual, std::abs(b[k] - ax.values[k]));
      bound = (std::max)(bound, ax.bounds[k]);
    }
    if (std::isinf(bound)) return HUGE_VAL;
    if (residual > 0) worst = (std::max)(worst, residual / bound);
  }
  return worst;
}

Size figure_before(const std::string& words, const std::string& description) {
  const std::size_t end = description.find(' ' + words);
  return std::stoll(description.substr(description.find_last_not_of("0123456789", end - 1) + 1));
}

}  // namespace rowan::test::definite
