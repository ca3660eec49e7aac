#include <support/Log.h>

#include <gtest/gtest.h>

namespace {

struct NoStrayWarnings : testing::EmptyTestEventListener
{
    void OnTestEnd(const testing::TestInfo& /*test*/) override { EXPECT_EQ(test::takeLog(), ""); }
};

}

int main(int argc, char** argv)
{
    testing::InitGoogleTest(&argc, argv);
    test::captureLog();
    testing::UnitTest::GetInstance()->listeners().Append(new NoStrayWarnings);
    return RUN_ALL_TESTS();
}
