package settable

import (
	"fmt"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/atlas"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/textlist"
)

// MaxDistricts is how many districts one set may touch.
const MaxDistricts = 1<<20 - 1

// Writer streams a set into a segment, and settles each POI's district.
type Writer struct {
	out         *cache.SegmentWriter
	rows        *cache.TableWriter
	locator     *geo.Districts
	boundaryIDs []string
	districts   []string          // in the order of their first POIs
	numbers     map[string]uint32 // a district's place in districts, from 1
	byBoundary  []uint32          // the same by boundary, or 0, to spare hashing
	value       []byte
}

// NewWriter starts the table of a set that lies among boundaries.
func NewWriter(out *cache.SegmentWriter, boundaries *atlas.Districts) (*Writer, error) {
	locator, err := boundaries.Locator()
	if err != nil {
		return nil, err
	}
	return &Writer{
		out:         out,
		rows:        cache.NewTableWriter(out),
		locator:     locator,
		boundaryIDs: boundaries.IDs,
		numbers:     map[string]uint32{"": 0},
		byBoundary:  make([]uint32, len(boundaries.IDs)),
	}, nil
}

// Add appends a POI, whose id sorts after the last one.
func (w *Writer) Add(r chunk.Record) error {
	district := w.districtOf(r)
	if district > MaxDistricts {
		return fmt.Errorf("the set names more than %d districts; import it again with another district column", MaxDistricts)
	}
	w.value = appendRow(w.value[:0], Row{Lat: r.Lat, Lng: r.Lng, District: district, Name: r.Name})
	_, err := w.rows.Add(r.ID, w.value)
	return err
}

// districtOf prefers the smallest boundary that holds r to the file's own word.
func (w *Writer) districtOf(r chunk.Record) uint32 {
	i, ok := w.locator.Locate(r.Point())
	if !ok {
		return w.number(r.District)
	}
	if w.byBoundary[i] == 0 {
		w.byBoundary[i] = w.number([]byte(w.boundaryIDs[i]))
	}
	return w.byBoundary[i]
}

func (w *Writer) number(district []byte) uint32 {
	number, ok := w.numbers[string(district)]
	if !ok {
		id := string(district)
		w.districts = append(w.districts, id)
		number = uint32(len(w.districts))
		w.numbers[id] = number
	}
	return number
}

// Close writes what follows the rows. The caller finishes the segment.
func (w *Writer) Close() error {
	if err := w.rows.Close(); err != nil {
		return err
	}
	return textlist.Write(w.out.Section(districtsSection), w.districts)
}
