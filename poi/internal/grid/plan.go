package grid

// A delta is built anew at each change, so its size is what a small set waits for.
const (
	// mergeDeltaPoints is the size from which a delta is merged when there is time.
	mergeDeltaPoints = 1_000_000
	// maxDeltaPoints is the size from which it is merged at once.
	maxDeltaPoints = 4_000_000
	// mergeShare merges sooner when the base is small: at this fraction of its points.
	mergeShare = 8
)

// Plan divides the sets between a base grid that exists and a delta.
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
