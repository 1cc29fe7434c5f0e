// Hermitian matrices of many shapes, and solvers of any value type behind one interface.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "test/oracle.hpp"

namespace rowan::test::definite {

using Matrix = Entries<Exact>;
using Vectors = std::vector<Exact>;

/// A graph without loops.
struct Shape {
  std::string name;
  Size vertices;
  std::vector<std::pair<Size, Size>> edges{};
};

Shape grid(Size nx, Size ny, Size nz);
Shape clique(Size vertices);
/// The last vertex is every other's only neighbour.
Shape star(Size vertices);
Shape random_graph(Size vertices, Size edges, std::uint64_t seed);
/// The same graph, with its vertices numbered at random.
Shape shuffled(Shape shape);

/// A positive definite matrix with random values, which `float` holds exactly.
Matrix matrix_on(const Shape& shape, bool is_complex, std::uint64_t seed = 1);
Matrix scaled(Matrix a, double factor);

/// Vectors go in and out row by row, and the solver sees them with gaps between the rows.
class Subject {
 public:
  virtual ~Subject() = default;
  virtual Vectors apply(const Vectors& b, Size cols) = 0;
  virtual SolveResult solve(const Vectors& b, Vectors& x, Size cols) = 0;
  virtual void update(const Matrix& a) = 0;
  virtual std::string description() const = 0;
};

/// A value type on an executor.
struct Place {
  Executor exec;
  bool is_complex;
  double epsilon;
  std::unique_ptr<Subject> (*make)(const Executor& exec, const Method& method, const Matrix& a);

  std::unique_ptr<Subject> setup(const Method& method, const Matrix& a) const {
    return make(exec, method, a);
  }
  Vectors random(Size count, std::uint64_t seed = 7) const;
};

void on_each_type(const Executor& exec, const std::function<void(const Place&)>& body);
void everywhere(const std::function<void(const Place&)>& body);

/// The largest ‖b − A x‖ / ‖ |A| |x| ‖ of any column, in the maximum norm. NaN counts as infinite.
double backward_error(const Matrix& a, const Vectors& b, const Vectors& x, Size cols = 1);

/// The number that stands before `words`.
Size figure_before(const std::string& words, const std::string& description);

}  // namespace rowan::test::definite
