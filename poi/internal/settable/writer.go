package settable

import (
	"fmt"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/poi/internal/atlas"
	"github.com/redrain/redrain/poi/internal/chains"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/textlist"
)

// MaxChains is how many different chains of districts one set may have.
const MaxChains = 1<<20 - 1

// Writer streams a set into a segment, and works out each POI's districts.
type Writer struct {
	out    *cache.SegmentWriter
	rows   *cache.TableWriter
	finder *chains.Finder
	value  []byte
}

// NewWriter starts the table of a set that lies among boundaries.
func NewWriter(out *cache.SegmentWriter, boundaries *atlas.Districts) (*Writer, error) {
	shapes, err := boundaries.Locator()
	if err != nil {
		return nil, err
	}
	return &Writer{out: out, rows: cache.NewTableWriter(out), finder: chains.NewFinder(shapes, boundaries.IDs)}, nil
}

// Add appends a POI, whose id sorts after the last one.
func (w *Writer) Add(r chunk.Record) error {
	chain := w.finder.Number(r)
	if chain > MaxChains {
		return fmt.Errorf("the set's points lie in more than %d different combinations of districts; split the set", MaxChains)
	}
	w.value = appendRow(w.value[:0], Row{Lat: r.Lat, Lng: r.Lng, Chain: chain, Name: r.Name})
	_, err := w.rows.Add(r.ID, w.value)
	return err
}

// Close writes what follows the rows. The caller finishes the segment.
func (w *Writer) Close() error {
	if err := w.rows.Close(); err != nil {
		return err
	}
	return textlist.Write(w.out.Section(chainsSection), w.finder.Chains[1:])
}
