package poi

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/redrain/redrain/internal/bitset"
	"github.com/redrain/redrain/poi/internal/quadtree"
)

// TileTask says where a task is live.
type TileTask struct {
	// Number is the caller's, and comes back in hits. Name tells the task from all others in any generation.
	Number    int32
	Name, Set string
	// Chains, unless nil, says in which districts it is live: first for the POIs
	// in none, and then for each of [Index.ChainsOf].
	Chains []bool
	// Except, unless nil, leaves out single POIs.
	Except *Subset
	// Only, unless nil, takes the place of both: the task is live on those of its POIs whose [Slot] numbers are in Slots.
	Only  *Subset
	Slots bitset.Set
}

func (t *TileTask) liveIn(chain uint32) bool { return t.Chains == nil || t.Chains[chain] }

// TilePlan is what is live, arranged for [Index.Tile]. It holds no mapped bytes, and is safe for concurrent use.
type TilePlan struct {
	// Digest is the same for two plans whose tiles are the same because they have the same tasks
	// on the same points, also if they are of different generations.
	Digest uint64
	sets   []plannedSet
}

type plannedSet struct {
	number  int
	tasks   []TileTask
	weights quadtree.Weights
}

func (p *plannedSet) hasWeight() bool { return p.weights.Everywhere > 0 || p.weights.ByChain != nil }

// PlanTiles arranges the tasks that are live anywhere. It sorts the slice, and keeps it.
func (ix *Index) PlanTiles(tasks []TileTask) *TilePlan {
	slices.SortStableFunc(tasks, func(a, b TileTask) int { return cmp.Compare(a.Set, b.Set) })
	plan, digest := &TilePlan{}, xxhash.New()
	var text []byte
	for _, task := range tasks {
		number, built := ix.SetNumber(task.Set)
		if !built {
			continue
		}
		if len(plan.sets) == 0 || plan.sets[len(plan.sets)-1].number != number {
			plan.sets = append(plan.sets, plannedSet{number: number})
		}
		plan.sets[len(plan.sets)-1].add(task)
		text = task.appendTo(append(text[:0], ix.sets[number].table.Segment.Hash()...))
		_, _ = digest.Write(text) // it cannot fail
	}
	plan.Digest = digest.Sum64()
	return plan
}

func (p *plannedSet) add(task TileTask) {
	p.tasks = append(p.tasks, task)
	switch {
	case task.Only != nil:
	case task.Chains == nil:
		p.weights.Everywhere++
	default:
		if p.weights.ByChain == nil {
			p.weights.ByChain = make([]uint32, len(task.Chains))
		}
		for chain, live := range task.Chains {
			if live {
				p.weights.ByChain[chain]++
			}
		}
	}
}

// appendTo writes all that decides the task's points. Each list follows its length.
func (t *TileTask) appendTo(text []byte) []byte {
	for _, name := range []string{t.Name, t.Set} {
		text = append(binary.AppendUvarint(text, uint64(len(name))), name...)
	}
	text = binary.AppendUvarint(text, uint64(len(t.Chains)))
	text, _ = binary.Append(text, binary.LittleEndian, t.Chains) // it takes any []bool
	text = binary.AppendUvarint(text, uint64(len(t.Slots)))
	for _, word := range t.Slots {
		text = binary.LittleEndian.AppendUint64(text, word)
	}
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(text, t.Only.digest()), t.Except.digest())
}
