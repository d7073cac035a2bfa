package poifile

import (
	"slices"
	"testing"

	"github.com/redrain/redrain/internal/table"
)

func TestAHeadingThatRepeatsIsReadOnce(t *testing.T) {
	row := table.Row{Cells: append(slices.Repeat([][]byte{[]byte("店名")}, 1000), []byte("纬度"), []byte("经度"))}
	var l layout
	var score int
	if allocations := testing.AllocsPerRun(2, func() { score = l.score(row) }); allocations > 0 || score < 2*namesPlaces {
		t.Errorf("a score of %d took %v allocations", score, allocations)
	}
}
