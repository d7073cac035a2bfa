package poi

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/testrig"
)

func TestReplacementCountsWhatComesGoesAndMoves(t *testing.T) {
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load("id,lat,lng\na,1,1\nb,1,1\nc,1,1\ne,1,1\n", ImportOptions{Set: "s"})
		report := r.load("id,lat,lng\nb,1,1.001\nc,1,1\nd,1,1\n", ImportOptions{Set: "s"})
		wantSame(t, "added, removed, moved", []int64{report.Added, report.Removed, report.Moved}, []int64{1, 2, 1})
	})
}

func TestOutliersAreNamedUnlessTheFileSpansTheWorld(t *testing.T) {
	const berlin = "id,lat,lng\na,52.5,13.4\nb,52.6,13.3\nc,52.4,13.5\nd,52.5,13.2\n"
	r := newStoreRig(t, testrig.SQLite(t)())
	for rows, want := range map[string]string{
		"e,13.4,52.5\n":                             "longitude look swapped",
		"e,-1,-1\nf,-1,-1\n":                        "line 6 and 1 more row: (-1, -1) is an outlier",
		"e,40.7,-74\nf,35.7,139.7\ng,-33.9,151.2\n": "[]",
	} {
		wantMentions(t, fmt.Sprint(r.load(berlin+rows, ImportOptions{Set: "s"}).Warnings), want)
	}
}

func TestDryRunsAndRefusalsCarryAPreview(t *testing.T) {
	var file strings.Builder
	file.WriteString("id,lat,lng\nbad,north,1\n")
	for i := range 3000 {
		fmt.Fprintf(&file, "%d,%.3f,2\n", i, 1+float64(i)/1000)
	}
	r := newStoreRig(t, testrig.SQLite(t)())
	var last Progress
	preview := r.load(file.String(), ImportOptions{Set: "s", DryRun: true, SkipInvalid: true, Progress: func(p Progress) { last = p }}).Preview
	wantSame(t, "read", []int64{last.BytesRead, last.RowsRead}, []int64{int64(file.Len()), 3000})
	wantSame(t, "headers", preview.Headers, []string{"id", "lat", "lng"})
	wantSame(t, "bounds", preview.Bounds, Bounds{South: 1, West: 2, North: 3.999, East: 2})
	wantSame(t, "every eighth point", len(preview.Sample), 375)
	wantSame(t, "bad value", preview.BadRows[0].Value, "north")

	_, err := r.ImportPOIs(t.Context(), strings.NewReader(file.String()), ImportOptions{Set: "s"})
	refusal, ok := errors.AsType[*FileError](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	wantSame(t, "preview", refusal.Preview, *preview)
}
