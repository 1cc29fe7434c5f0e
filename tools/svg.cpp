#include "tools/svg.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

#include "tools/format.hpp"

namespace rowan::cli {
namespace {

constexpr double left = 70, top = 40, margin = 50;
constexpr const char* ink = "#1f4e8c";

std::string coordinate(double value) { return significant(value, 6); }

/// A path may hold any bytes, and XML only some.
std::string escaped(const std::string& text) {
  std::string result;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '<' || c == '>' || c == '&') {
      result += "&#" + std::to_string(code) + ";";
    } else {
      result += code < ' ' || code > '~' ? '?' : c;
    }
  }
  return result;
}

std::string element(const std::string& name,
                    std::initializer_list<std::pair<const char*, double>> numbers,
                    const std::string& rest) {
  std::string text = "<" + name;
  for (const auto& [key, value] : numbers)
    text.append(" ").append(key).append("=\"").append(coordinate(value)).append("\"");
  return text + " " + rest + "\n";
}

std::string label(double x, double y, const std::string& anchor, const std::string& text) {
  return element("text", {{"x", x}, {"y", y}},
                 "text-anchor=\"" + anchor + "\">" + escaped(text) + "</text>");
}

/// A frame of this size round `body`, under the title.
std::string picture(double width, double height, const std::string& title,
                    const std::string& body) {
  const double whole_width = left + std::fmax(width, 600) + margin,
               whole_height = top + height + margin;
  return element("svg", {{"width", whole_width}, {"height", whole_height}},
                 R"(xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="12">)") +
         element("rect", {{"width", whole_width}, {"height", whole_height}}, R"(fill="white"/>)") +
         label(left, top - 14, "start", title) + body +
         element("rect", {{"x", left}, {"y", top}, {"width", width}, {"height", height}},
                 R"(fill="none" stroke="black"/>)") +
         "</svg>\n";
}

/// Entries counted in square cells of `edge` rows and columns.
struct Cells {
  Cells(Size rows, Size cols)
      : edge(((std::max)({rows, cols, Size{1}}) - 1) / most_across + 1),
        down((rows + edge - 1) / edge),
        across((cols + edge - 1) / edge),
        counts(static_cast<std::size_t>(down * across)) {}

  static constexpr Size most_across = 300;
  Size edge, down, across;
  std::vector<Size> counts;
};

std::string draw_cells(const Cells& cells, const std::string& title) {
  const double size = 600 / static_cast<double>((std::max)({cells.down, cells.across, Size{1}}));
  const Size fullest =
      cells.counts.empty() ? 0 : *std::max_element(cells.counts.begin(), cells.counts.end());
  // A few shades, so that neighbours merge and the file stays small.
  const auto shade = [&](Size i, Size j) {
    const auto count = static_cast<double>(cells.counts[i * cells.across + j]);
    return count == 0 ? 0
                      : 1 + static_cast<int>(3 * std::log1p(count) /
                                             std::log1p(static_cast<double>(fullest)));
  };
  std::string body = std::string("<g fill=\"") + ink + "\" shape-rendering=\"crispEdges\">\n";
  for (Size i = 0; i < cells.down; ++i) {
    for (Size j = 0, end = 0; j < cells.across; j = end) {
      while (end < cells.across && shade(i, end) == shade(i, j)) ++end;
      if (shade(i, j) == 0) continue;
      body += element("rect",
                      {{"x", left + size * static_cast<double>(j)},
                       {"y", top + size * static_cast<double>(i)},
                       {"width", size * static_cast<double>(end - j)},
                       {"height", size},
                       {"opacity", 0.2 + 0.2 * shade(i, j)}},
                      "/>");
    }
  }
  const double height = size * static_cast<double>(cells.down);
  body += "</g>\n" +
          label(left, top + height + 20, "start", "a cell is " + shape(cells.edge, cells.edge));
  return picture(size * static_cast<double>(cells.across), height, title, body);
}

/// 1, 2 or 5 times a power of ten, such that `range` holds at most 8 of it.
double tick_step(double range) {
  const double unit = std::pow(10, std::floor(std::log10(std::fmax(range / 8, 1))));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (range <= 8 * factor * unit) return factor * unit;
  }
  return 10 * unit;
}

bool has_logarithm(double residual) { return residual > 0 && std::isfinite(residual); }

}  // namespace

template <class V, class I>
std::string pattern_svg(const Csr<V, I>& a, const std::string& title) {
  Cells cells(a.rows(), a.cols());
  const I* const offsets = a.row_offsets().data();
  const I* const cols = a.col_indices().data();
  for (Size row = 0; row < a.rows(); ++row) {
    for (Size k = offsets[row]; k < offsets[row + 1]; ++k) {
      ++cells.counts[row / cells.edge * cells.across + cols[k] / cells.edge];
    }
  }
  return draw_cells(
      cells, title + ": " + shape(a.rows(), a.cols()) + ", " + counted(a.nonzeros(), "nonzero"));
}

template std::string pattern_svg(const Csr<double, std::int32_t>&, const std::string&);
template std::string pattern_svg(const Csr<double, std::int64_t>&, const std::string&);
template std::string pattern_svg(const Csr<std::complex<double>, std::int32_t>&,
                                 const std::string&);
template std::string pattern_svg(const Csr<std::complex<double>, std::int64_t>&,
                                 const std::string&);

std::string convergence_svg(const std::vector<Progress>& history, const Progress& end, double rtol,
                            const std::string& title) {
  constexpr double width = 600, height = 400;
  std::vector<Progress> points{{0, 1}};
  std::copy_if(history.begin(), history.end(), std::back_inserter(points),
               [](const Progress& point) { return has_logarithm(point.relative_residual); });
  double low = -1, high = 0;
  const auto cover = [&](double residual) {
    if (!has_logarithm(residual)) return;
    low = std::fmin(low, std::floor(std::log10(residual)));
    high = std::fmax(high, std::ceil(std::log10(residual)));
  };
  for (const Progress& point : points) cover(point.relative_residual);
  cover(rtol);
  cover(end.relative_residual);
  const auto last =
      static_cast<double>((std::max)({end.iterations, points.back().iterations, Size{1}}));
  const auto x_of = [&](double iterations) { return left + width * iterations / last; };
  const auto y_of = [&](double exponent) {
    return top + height * (high - std::fmax(exponent, low)) / (high - low);
  };
  const auto rule = [&](double y, const std::string& style) {
    return element("line", {{"x1", left}, {"y1", y}, {"x2", left + width}, {"y2", y}},
                   style + "/>");
  };

  std::string body;
  for (auto k = static_cast<int>(high); k >= low; k -= static_cast<int>(tick_step(high - low))) {
    body += rule(y_of(k), R"(stroke="#ddd")") +
            label(left - 6, y_of(k) + 4, "end", "1e" + std::to_string(k));
  }
  for (Size k = 0; static_cast<double>(k) <= last; k += static_cast<Size>(tick_step(last))) {
    body += label(x_of(static_cast<double>(k)), top + height + 16, "middle", grouped(k));
  }
  body += label(
      left + width / 2, top + height + 38, "middle",
      "iterations (line: the method's |b - Ax| / |b|; dot: the true one; dashes: the tolerance)");
  if (rtol > 0) body += rule(y_of(std::log10(rtol)), R"(stroke="#b33" stroke-dasharray="5 4")");
  body += std::string(R"(<polyline fill="none" stroke=")") + ink + R"(" points=")";
  for (const Progress& point : points) {
    body += coordinate(x_of(static_cast<double>(point.iterations))) + "," +
            coordinate(y_of(std::log10(point.relative_residual))) + " ";
  }
  body += "\"/>\n";
  if (std::isfinite(end.relative_residual)) {
    body += element("circle",
                    {{"cx", x_of(static_cast<double>(end.iterations))},
                     {"cy", y_of(std::log10(end.relative_residual))},
                     {"r", 4}},
                    "/>");
  }
  return picture(width, height, title, body);
}

}  // namespace rowan::cli
