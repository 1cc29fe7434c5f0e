// Writes a folder of valid inputs for each parser, below the current one.
#include <complex>
#include <filesystem>
#include <fstream>
#include <string>

#include "rowan/rowan.hpp"

int main() {
  using namespace rowan;
  int count = 0;
  const auto next = [&](const std::string& parser, const char* suffix = "") {
    std::filesystem::create_directories(parser);
    return parser + "/seed" + std::to_string(++count) + suffix;
  };
  const auto text = [&](const char* parser, const std::string& words) {
    std::ofstream(next(parser)) << words;
  };

  const Executor exec = reference_executor();
  const auto a = poisson2d<double>(exec, 2);
  const auto c = poisson2d<std::complex<float>, Size>(exec, 2);
  write_matrix_market(next("matrix-market"), a);
  write_matrix_market(next("matrix-market"), a, {Symmetry::symmetric, Field::integer});
  write_matrix_market(next("matrix-market"), c, {Symmetry::hermitian});
  write_matrix_market<double>(next("matrix-market"), to_dense(a), {Symmetry::symmetric});
  text("matrix-market", "%%MatrixMarket matrix coordinate pattern general\n% c\n2 3 2\n1 1\n2 3\n");
  text("matrix-market", "%%MatrixMarket matrix array real skew-symmetric\n2 2\n-1.5e+03\n");

  text("harwell-boeing",
       "title\n3 1 1 1\nRUA 2 2 3 0\n(3I3) (3I3) (1P,3D10.2)\n  1  3  4\n  1  2  2\n"
       "  1.00D+00 -2.50E-01     3.0+1\n");
  text("harwell-boeing",
       "title\n3 1 1 1 0\nCHA 2 2 2\n(3I2) (2I2) (4(1X,F4.1))\n 1 3 3\n 1 2\n"
       "  1.0  0.0  2.0 -1.0\n");
  text("harwell-boeing", "title\n2 1 1 0\npsa 2 2 2 0\n(8I1) (8I1)\n133\n12\n");

  write_binary(next("binary"), a);
  write_binary(next("binary"), c);
  write_binary<double>(next("binary"), to_dense(a));
  write_matrix_market(next("gzip", ".gz"), a);
  write_binary(next("gzip", ".gz"), a);

  for (const std::string& name : method_names())
    text("configuration", to_json(from_json('"' + name + '"')));
  text("configuration", to_json(NullSpace{Cg{.preconditioner = Precision{Amg{}}}, to_dense(c)}));
  for (const char* flag : {"12", "1e-8", "64M", "9223372036854775807"}) text("flags", flag);
}
