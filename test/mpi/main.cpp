// Every rank runs every test. Tests use EXPECT: a rank that returned early would leave the others
// waiting.
#include "test/mpi/world.hpp"

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (rowan::test::world_rank() != 0) {
    GTEST_FLAG_SET(output, "");
    GTEST_FLAG_SET(brief, true);
  }
  testing::InitGoogleTest(&argc, argv);
  int failed = RUN_ALL_TESTS();
  MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  MPI_Finalize();
  return failed;
}
