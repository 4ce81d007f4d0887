#include <glimt/inspect/grading.h>

namespace glimt {

void count_answer(CheckRow& row, const RayOracle& oracle, std::optional<double> t, Verdict verdict,
                  Point<double> world_origin, bool is_occlusion) {
    ++row.rays;
    if (verdict.grade == Grade::Excused) ++row.excused;
    if (verdict.grade <= Grade::Excused) return;
    ++(verdict.grade == Grade::Leak ? row.leaks : row.false_hits);
    if (row.smallest && row.smallest->verdict.triangles.size() <= verdict.triangles.size()) return;
    const Frame<double> shift{world_origin, {}};
    for (Triangle<double>& triangle : verdict.triangles) triangle = to_world(shift, triangle);
    row.smallest = {
        to_world(shift, oracle.ray()), oracle.t_max(), oracle.nearest(), t, std::move(verdict), is_occlusion};
}

}  // namespace glimt
