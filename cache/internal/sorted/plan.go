package sorted

const (
	// A range of up to shortRange keys is bisected rather than split again.
	shortRange = 256
	// Splits leave at least meanRange keys to a range, which keeps the hash small.
	meanRange = 16
	// maxDepth bounds the prefixes that one lookup tries.
	maxDepth = 6
)

// span is a run of keys that share a prefix.
type span struct {
	first, count int
	prefixBytes  int
	splitBytes   int // the longer prefix that divides it further, or 0
}

// plan holds, for each key, the number of bytes shared with the key before it.
// That alone decides the prefix lengths.
type plan []byte

// splitBytes is the longest prefix that divides the keys into ranges of
// meanRange or more on average, or 0 when none divides them.
func (p plan) splitBytes(first, count int) int {
	var boundaries [MaxKeyBytes + 1]int
	for i := first + 1; i < first+count; i++ {
		boundaries[p[i]]++
	}
	best, ranges := 0, 1
	for length := 1; length <= MaxKeyBytes; length++ {
		if ranges += boundaries[length-1]; ranges > count/meanRange {
			break
		}
		if ranges > 1 {
			best = length
		}
	}
	return best
}

// walk visits the spans inside parent in key order, each before its own.
// Every family of ids thus gets the prefix length that suits it.
func (p plan) walk(parent span, depth int, visit func(span)) {
	end := parent.first + parent.count
	for first := parent.first; first < end; {
		next := first + 1
		for next < end && int(p[next]) >= parent.splitBytes {
			next++
		}
		child := span{first: first, count: next - first, prefixBytes: parent.splitBytes}
		if child.count > shortRange && depth < maxDepth {
			child.splitBytes = p.splitBytes(child.first, child.count)
		}
		visit(child)
		if child.splitBytes > 0 {
			p.walk(child, depth+1, visit)
		}
		first = next
	}
}
