#include <glimt/io/pbrt/motion.h>
#include <glimt/io/pbrt/transforms.h>

namespace glimt::pbrt {

void read_transform_times(Draft& draft, Statement& statement) {
    draft.transform_times = {statement.numbers[0], statement.numbers[1]};
    if (statement.numbers[1] < statement.numbers[0])
        throw Error(statement.location, "the end time is before the start time");
}

TransformChain chain_between(Draft& draft, const Transforms& transforms, const Location& at) {
    if (transforms.start == transforms.end) return {};
    if (flattens(transforms.start, at) || flattens(transforms.end, at)) {
        draft.tasks.warn(at, "a transform with a scale of 0 cannot be animated; that of the start time is used");
        return {};
    }
    MovingNode node;
    add_matrix_key(node, draft.transform_times[0], transforms.start);
    add_matrix_key(node, draft.transform_times[1], transforms.end);
    return draft.add_node(std::move(node));
}

const Frame<double>& unmoved(Draft& draft, const Transforms& transforms, const Statement& statement) {
    if (transforms.start != transforms.end) {
        draft.tasks.warn(statement.location,
                         statement.keyword + " does not move, as in pbrt-v4; the start time's transform is used");
    }
    return transforms.start;
}

}  // namespace glimt::pbrt
