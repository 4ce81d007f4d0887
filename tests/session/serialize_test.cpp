#include <glimt/session/serialize.h>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <set>

namespace glimt {
namespace {

struct Padded {
    uint8_t small = 0;
    double large = 0;

    bool operator==(const Padded&) const = default;
};

struct Sundry {
    std::string name{};
    std::optional<Padded> maybe{}, never{};
    std::variant<int, std::string, std::vector<Padded>> either{};
    std::map<std::string, std::array<float, 2>> table{};
    std::set<int> numbers{};

    bool operator==(const Sundry&) const = default;
};

std::vector<std::string_view> view_of(const Chunks& chunks) { return {chunks.begin(), chunks.end()}; }

std::string cause_of_refusal(const Chunks& chunks, auto value) {
    try {
        unpack(view_of(chunks), value);
    } catch (const Error& error) {
        return error.message().cause;
    }
    return "none";
}

TEST(Serialize, GivesBackWhatWasPacked) {
    const Sundry sent{"a\n", Padded{1, 2}, {}, std::vector<Padded>{{3, 4}, {5, 6}}, {{"x", {7, 8}}, {"", {}}}, {9, -1}};
    Sundry received{.never = Padded{}};
    unpack(view_of(pack(sent)), received);
    EXPECT_EQ(received, sent);
}

TEST(Serialize, LeavesPaddingOut) {
    EXPECT_EQ(pack(std::vector<Padded>(10)).front().size() - pack(std::vector<Padded>()).front().size(), 90U);
}

TEST(Serialize, KeepsWhatIsSharedShared) {
    using Pointers = std::array<std::shared_ptr<const int>, 4>;
    const auto five = std::make_shared<const int>(5);
    Pointers received;
    unpack(view_of(pack(Pointers{five, nullptr, std::make_shared<const int>(5), five})), received);
    EXPECT_THAT(received, testing::ElementsAre(testing::Pointee(5), nullptr, testing::Pointee(5), received[0]));
    EXPECT_NE(received[0], received[2]);
}

TEST(Serialize, GivesALargeArrayAChunkThatDoesNotDependOnTheRest) {
    std::vector<uint32_t> large(20'000), received;
    std::iota(large.begin(), large.end(), 0);
    const Chunks one = pack(std::string("one"), large), other = pack(std::string("another"), large);
    ASSERT_EQ(one.size(), 2U);
    EXPECT_EQ(one[1].size(), 80'000U);
    EXPECT_EQ(one[1], other[1]);
    std::string name;
    unpack(view_of(one), name, received);
    EXPECT_EQ(received, large);
    EXPECT_EQ(cause_of_refusal({one[0]}, std::pair(name, large)), "the packed data are cut short");
}

TEST(Serialize, RefusesWhatIsCutShortOrOfAnotherVersion) {
    const std::string whole = pack(Sundry{"name", Padded{}}).front();
    for (size_t size = 0; size < whole.size(); ++size) {
        EXPECT_EQ(cause_of_refusal({whole.substr(0, size)}, Sundry{}), "the packed data are cut short");
    }
    std::string foreign = whole;
    foreign[whole.find(version())] = 'x';
    EXPECT_THAT(cause_of_refusal({foreign}, Sundry{}), testing::StartsWith("glimt x."));
}

}  // namespace
}  // namespace glimt
