package quadtree

import (
	"encoding/binary"
	"iter"
)

const (
	leafEntries  = 64
	nodeMark     = 255
	trailerBytes = 10
	tallyBytes   = 16
	totalAt      = 4 * 8
	talliesAt    = totalAt + tallyBytes
)

// reference leads to a square's bytes. That of an empty square is 0.
type reference uint64

func newReference(start int64, entries int) reference {
	return reference(start<<8) | reference(entries)
}

func (r reference) start() int   { return int(r >> 8) }
func (r reference) entries() int { return int(r & 255) }
func (r reference) isNode() bool { return r.entries() == nodeMark }

// positionBytes is what an entry's x and y take in a leaf at a level.
func positionBytes(level uint) int { return int(2*(lastLevel-level)+7) / 8 }

// Tree holds one set's points in one datum. It is mapped memory.
type Tree []byte

func (t Tree) u32(at int) uint32 { return binary.LittleEndian.Uint32(t[at:]) }
func (t Tree) u64(at int) uint64 { return binary.LittleEndian.Uint64(t[at:]) }

func (t Tree) child(node reference, quarter uint32) reference {
	return reference(t.u64(node.start() + 8*int(quarter)))
}

// find returns a tile's own node or leaf, or else the larger leaf around it.
func (t Tree) find(tile Square) (ref reference, square Square) {
	for ref = reference(t.u64(len(t) - trailerBytes)); ref.isNode() && square.Level < tile.Level; {
		quarter := square.quarterOf(tile.Corner)
		ref, square = t.child(ref, quarter), square.quarter(quarter)
	}
	return ref, square
}

// tally sums up the points of one chain in a node.
type tally struct {
	chain, points uint32
	mean          Position
}

func (t Tree) tallyAt(at int) tally {
	low, high := t.u64(at), t.u64(at+8)
	return tally{uint32(low), uint32(low >> 32), Position{uint32(high), uint32(high >> 32)}}
}

func (t Tree) chainCount(node reference) int { return int(t.u32(node.start() + totalAt)) }

func (t Tree) tallies(node reference) iter.Seq[tally] {
	return func(yield func(tally) bool) {
		for i := range t.chainCount(node) {
			if !yield(t.tallyAt(node.start() + talliesAt + i*tallyBytes)) {
				return
			}
		}
	}
}

// Entry is a POI of a set.
type Entry struct {
	Position
	Chain  uint32 // as the set's table numbers it
	Offset uint64 // in that table
}

// entries yields count entries of a square. The trailer lets it load whole words.
func (t Tree) entries(square Square, start, count int) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		offsetBits, tagBytes := t[len(t)-2]&63, int(t[len(t)-1])
		bits, tagAt := (lastLevel-square.Level)&31, positionBytes(square.Level)
		mask, tagMask := uint32(1)<<bits-1, uint64(1)<<(8*tagBytes)-1
		for i := range count {
			at := start + i*(tagAt+tagBytes)
			both, tag := t.u64(at), t.u64(at+tagAt)&tagMask
			within := middleOf(uint32(both)&mask, uint32(both>>bits)&mask)
			position := Position{square.Corner.X | within.X, square.Corner.Y | within.Y}
			if !yield(Entry{position, uint32(tag >> offsetBits), tag & (1<<offsetBits - 1)}) {
				return
			}
		}
	}
}

// Weights say how often a set's points count: once for each task that is live on them.
type Weights struct {
	Everywhere uint32
	// ByChain comes on top, unless it is nil.
	ByChain []uint32
}

func (w *Weights) of(chain uint32) int64 {
	if w.ByChain == nil {
		return int64(w.Everywhere)
	}
	return int64(w.Everywhere + w.ByChain[chain])
}

// Visit calls visit for each point in a tile that has any weight. It enters only squares that have such points.
func (t Tree) Visit(tile Square, weights *Weights, visit func(Entry)) {
	var walk func(reference, Square)
	walk = func(ref reference, square Square) {
		if !ref.isNode() {
			for e := range t.entries(square, ref.start(), ref.entries()) {
				if tile.Holds(e.Position) && weights.of(e.Chain) > 0 {
					visit(e)
				}
			}
			return
		}
		if square.Level == lastLevel {
			t.visitLastLevel(ref, square, weights, visit)
		} else if t.hasWeight(ref, weights) {
			for quarter := range uint32(4) {
				walk(t.child(ref, quarter), square.quarter(quarter))
			}
		}
	}
	walk(t.find(tile))
}

func (t Tree) hasWeight(node reference, weights *Weights) bool {
	for tally := range t.tallies(node) {
		if weights.of(tally.chain) > 0 {
			return true
		}
	}
	return false
}

// visitLastLevel takes a node at the last level, and steps over the chains that have no weight.
func (t Tree) visitLastLevel(node reference, square Square, weights *Weights, visit func(Entry)) {
	start, tagBytes := t.child(node, 0).start(), int(t[len(t)-1])
	for tally := range t.tallies(node) {
		if weights.of(tally.chain) > 0 {
			for e := range t.entries(square, start, int(tally.points)) {
				visit(e)
			}
		}
		start += int(tally.points) * tagBytes
	}
}
