// The constants of the LU factorization on the host.
#pragma once

namespace rowan::detail::lu {

/// The columns that earlier supernodes update together. At most 64, the bits of a mask.
inline constexpr int panel_width = 64;

/// A wider supernode saves few scatters, and its triangle and padding cost more.
inline constexpr int supernode_width = 128;

/// The columns of a panel that update its later ones together, and the edge of the triangles that
/// are solved without a dense product.
inline constexpr int piece_width = 8;

/// Below these the call of a dense product costs more than it saves.
inline constexpr int min_product_edge = 3;
inline constexpr int min_product_terms = 1000;

/// The rows of a dense product, whose result should stay in the cache until it is scattered.
inline constexpr int product_height = 512;

/// The memory is checked whenever the factors have grown by this share.
inline constexpr double fill_check_step = 0.05;

/// With this share of the entries of A + Aᵀ, a matrix fills in about as that one does.
inline constexpr double nearly_symmetric = 0.95;

/// A scaled diagonal entry below this would probably fail as a pivot.
inline constexpr double small_diagonal = 0.1;

/// Nested dissection is tried if minimum degree leaves this many multiplications for each entry of
/// A, where a row counts as `entries_per_vertex` more. With less, METIS costs more than it saves.
inline constexpr double dissection_price = 400;
inline constexpr double entries_per_vertex = 100;

/// A row with more entries than this times √n is left out of the order of the columns.
inline constexpr double dense_row_factor = 4;

/// Work is counted in multiplications. Finding, storing and copying an entry takes about so many.
inline constexpr double entry_work = 100;

/// The plan for the diagonal has gone wrong once it has taken this many times the work that its
/// order promised, to which `free_work`, about a millisecond, is added.
inline constexpr double overrun = 2;
inline constexpr double free_work = 5e6;

/// The second opinion on a matrix that seems singular may take this many times the promised work.
inline constexpr double second_opinion = 20;

/// A row that replaces the planned pivot has at least this share of the largest entry.
inline constexpr float least_exchange = 0.25F;

/// `update` keeps a pivot that is this many times smaller than the threshold asks for. With no
/// slack, any that had just passed would fail.
inline constexpr double update_slack = 10;

/// From this many multiplications for each entry, a host refactors faster by supernodes than by
/// rows.
inline constexpr double supernodal_density = 40;

}  // namespace rowan::detail::lu
