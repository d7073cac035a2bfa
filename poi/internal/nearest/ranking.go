package nearest

// Candidate is a task at a POI. Candidates rank by distance, then by set, offset and task.
type Candidate struct {
	Meters float64
	Offset uint64
	Set    int32
	Task   int32
}

func (c *Candidate) before(other *Candidate) bool {
	switch {
	case c.Meters != other.Meters:
		return c.Meters < other.Meters
	case c.Set != other.Set:
		return c.Set < other.Set
	case c.Offset != other.Offset:
		return c.Offset < other.Offset
	}
	return c.Task < other.Task
}

// Ranking keeps the nearest candidates in order. It inserts by shifting, which
// for limits of some hundreds beats a heap and the sort that would follow it.
type Ranking struct {
	sorted      []Candidate
	limit       int
	reachMeters float64
}

// Reset empties the ranking. The limit is at least 1.
func (r *Ranking) Reset(limit int) { r.sorted, r.limit = r.sorted[:0], limit }

// Widen sets the reach of a ranking that is not full.
func (r *Ranking) Widen(meters float64) { r.reachMeters = meters }

// ReachMeters is the distance beyond which no candidate need be offered.
func (r *Ranking) ReachMeters() float64 { return r.reachMeters }

// Full reports whether the limit is reached.
func (r *Ranking) Full() bool { return len(r.sorted) == r.limit }

// Sorted returns the candidates, nearest first.
func (r *Ranking) Sorted() []Candidate { return r.sorted }

// Offer takes c in, if there is room or it ranks before the last.
func (r *Ranking) Offer(c Candidate) {
	if !r.Full() {
		r.sorted = append(r.sorted, c)
	} else if !c.before(&r.sorted[r.limit-1]) {
		return
	}
	sorted := r.sorted
	i := len(sorted) - 1
	for ; i > 0 && c.Meters < sorted[i-1].Meters; i-- { // a quicker test than the next, for all but ties
		sorted[i] = sorted[i-1]
	}
	for ; i > 0 && c.before(&sorted[i-1]); i-- {
		sorted[i] = sorted[i-1]
	}
	sorted[i] = c
	if r.Full() {
		r.reachMeters = sorted[r.limit-1].Meters
	}
}
