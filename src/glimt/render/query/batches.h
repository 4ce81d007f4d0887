#pragma once

#include <glimt/base/error.h>
#include <glimt/render/arena.h>

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <functional>

namespace glimt {

/// The queries from index `first` up to `end`. They are never all in memory.
template <class T>
class QuerySource {
  public:
    /// `query_at(i)` may be called from any thread.
    QuerySource(size_t first_index, size_t end_index, auto query_at)
        : first(first_index), end(end_index), read_([query_at](size_t from, std::span<T> queries) {
              for (T& query : queries) query = query_at(from++);
          }) {}

    void read(size_t from, std::span<T> queries) const { read_(from, queries); }
    [[nodiscard]] T at(size_t index) const {
        T query;
        read(index, {&query, 1});
        return query;
    }

    size_t first, end;

  private:
    std::function<void(size_t, std::span<T>)> read_;
};

template <class T>
[[nodiscard]] QuerySource<T> source_of(std::span<const T> queries) {
    return {0, queries.size(), [queries](size_t i) { return queries[i]; }};
}

/// Calls `work(i)` for each i below `count`. A single one does not wait for the workers to wake.
void in_parallel(const Execution& execution, size_t count, const auto& work) {
    if (count == 1) {
        work(0);
    } else {
        arena_for(execution).execute([&] { tbb::parallel_for(size_t{0}, count, work); });
    }
}

/// Calls `work(first, queries)` for each batch, in parallel. Throws `Error` for the first query that `why_invalid` has
/// a reason against, and calls that query a `noun`.
template <class T>
void for_each_batch(const QuerySource<T>& source, const Execution& execution, size_t batch_size, std::string_view noun,
                    const auto& why_invalid, const auto& work) {
    std::atomic<bool> has_invalid = false;
    in_parallel(execution, (source.end - source.first + batch_size - 1) / batch_size, [&](size_t number) {
        const size_t first = source.first + number * batch_size;
        std::vector<T> batch(min(batch_size, source.end - first));
        source.read(first, batch);
        if (std::ranges::any_of(batch, [&](const T& query) { return why_invalid(query).has_value(); }))
            has_invalid = true;
        if (!has_invalid) work(first, std::span<const T>(batch));
    });
    for (size_t i = source.first; has_invalid && i < source.end; ++i) {
        if (const auto cause = why_invalid(source.at(i))) throw Error({}, fmt::format("{} {}: {}", noun, i, *cause));
    }
}

}  // namespace glimt
