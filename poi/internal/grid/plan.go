package grid

// The delta is rebuilt at each change, so its size decides how long a small change takes to go live.
const (
	// mergeDeltaPoints is the size from which a delta is merged when there is time.
	mergeDeltaPoints = 1_000_000
	// maxDeltaPoints is the size from which it is merged at once.
	maxDeltaPoints = 4_000_000
	// mergeShare merges sooner when the base is small: at this fraction of its points.
	mergeShare = 8
)

// Plan divides the sets between a base grid that exists and a delta.
//
// Every set lies in exactly one of the two, so a search reads at most two grids, however
// many sets there are. A member counts only while its Table is the hash of the set's present
// segment. The entries of a replaced set stay in the base until the next merge, and
// searches pass over them. After a change, the builder:
//
//   - builds a new base at once, if the delta would have as many points as are live in the base, or over 4 million;
//   - serves the delta and then merges in a build of its own, if the delta has over 1 million
//     points, or together with the replaced points over an eighth of those live in the base;
//   - otherwise builds only the delta.
type Plan struct {
	Delta []Member // the sets that the base lacks, in the order given

	basePoints, deltaPoints int64
	stalePoints             int64 // in the base, of sets that have since been replaced
}

// NewPlan compares the members of a base with the sets as they are now.
func NewPlan(base, sets []Member) Plan {
	var plan Plan
	inBase := make(map[Member]bool, len(base))
	for _, member := range base {
		inBase[member] = true
		plan.stalePoints += member.Points
	}
	for _, set := range sets {
		if inBase[set] {
			plan.basePoints += set.Points
		} else {
			plan.Delta = append(plan.Delta, set)
			plan.deltaPoints += set.Points
		}
	}
	plan.stalePoints -= plan.basePoints
	return plan
}

// MergeNow reports that a delta would save little, or grow too large.
func (p Plan) MergeNow() bool {
	return p.deltaPoints >= p.basePoints || p.deltaPoints > maxDeltaPoints
}

// MergeSoon reports that a new base is worth building once the delta is live.
func (p Plan) MergeSoon() bool {
	return p.deltaPoints > mergeDeltaPoints || p.deltaPoints+p.stalePoints > p.basePoints/mergeShare
}
