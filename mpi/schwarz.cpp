#include "mpi/schwarz.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "core/base/instantiate.hpp"
#include "core/preconditioner/schwarz.hpp"

namespace rowan::detail::distributed {

template <class V>
AdditiveSchwarz<V>::AdditiveSchwarz(const Schwarz& options, const Product<V>& a,
                                    const std::string& path)
    : Operator<V>(a.executor(), a.rows(), a.rows()), shares_(a.shares()) {
  const Method method = local_method(options, path);
  const Csr<V> subdomain = options.overlap > 0 ? widen(a, options.overlap) : a.block();
  if (subdomain.rows() > 0) local_ = method.setup(subdomain);
  if (options.coarse_correction) coarse_ = CoarseLevel<V>::below(a);
}

/// The subdomain's rows keep their global order, which an incomplete factorization depends on.
template <class V>
Csr<V> AdditiveSchwarz<V>::widen(const Product<V>& a, Size layers) {
  const Entries<V> own = a.entries();
  Entries<V> entries = own;
  std::vector<Size> others;
  for (Size layer = 0; layer < layers; ++layer) {
    std::vector<Size> reached = Numbering::of_columns(shares_->own(), entries).others, fresh;
    std::set_difference(reached.begin(), reached.end(), others.begin(), others.end(),
                        std::back_inserter(fresh));
    if (shares_->ranks().total(std::ssize(fresh)) == 0) break;
    const Entries<V> fetched = fetch_rows(*shares_, own, fresh);
    entries.insert(entries.end(), fetched.begin(), fetched.end());
    others = std::move(reached);
  }
  Numbering members{{}, others};
  std::vector<Size>& rows = members.others;
  for (Size i = 0; i < a.rows(); ++i) rows.push_back(shares_->own().first + i);
  std::sort(rows.begin(), rows.end());

  const Executor& exec = a.executor();
  const std::shared_ptr<const Shares> wide = shares_->with_own_rows(members.count());
  Entries<V> ones;
  for (const Size row : rows) ones.push_back({wide->own().first + std::ssize(ones), row, V{1}});
  auto spread = std::make_shared<Product<V>>(exec, wide, shares_, ones, a.options());
  auto collect = std::make_shared<Product<V>>(
      exec, shares_, wide, to_owners<V>(*shares_, adjoint_of(ones)), a.options());
  const Room<V> room(exec, members.count());
  overlap_ = Overlap{std::move(spread), std::move(collect), room, room};
  return numbered(exec, entries, members, members);
}

template <class V>
void AdditiveSchwarz<V>::reserve(Size cols) {
  if (coarse_) coarse_->reserve(cols);
  if (!overlap_) return;
  overlap_->spread->reserve(cols);
  overlap_->collect->reserve(cols);
  overlap_->r.reserve(cols);
  overlap_->z.reserve(cols);
}

template <class V>
void AdditiveSchwarz<V>::apply(const Dense<const V>& r, const Dense<V>& z) {
  if (overlap_) {
    const Dense<V> wide_r = overlap_->r(r.cols()), wide_z = overlap_->z(r.cols());
    overlap_->spread->apply(r, wide_r);
    solve_locally(wide_r, wide_z);
    overlap_->collect->apply(wide_z, z);
  } else {
    solve_locally(r, z);
  }
  if (coarse_) coarse_->correct(r, z);
}

template <class V>
void AdditiveSchwarz<V>::solve_locally(const Dense<const V>& r, const Dense<V>& z) {
  if (local_) ranks()->attempt([&] { local_->apply(r, z); });
}

#define ROWAN_INSTANTIATE(V) template class AdditiveSchwarz<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::distributed
