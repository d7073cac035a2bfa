package poi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
)

const outliersShown = 10

// ImportReport says what an import did, or in a dry run would do. Each row of
// the file that stands for a point is imported, skipped or a duplicate.
type ImportReport struct {
	Set        string `json:"set"`
	Imported   int64  `json:"imported"`
	Skipped    int64  `json:"skipped"`
	Duplicates int64  `json:"duplicates"` // rows that repeat a point of the file or, in an append, of the set
	Total      int64  `json:"total"`      // points in the set afterwards
	// Added, Removed and Moved compare the set with what it was, by id.
	Added   int64 `json:"added"`
	Removed int64 `json:"removed"`
	Moved   int64 `json:"moved"`

	DryRun   bool              `json:"dry_run"`
	Columns  map[string]string `json:"columns"` // the column taken for each of id, name, lat, lng, point, district and datum
	Datum    geo.Datum         `json:"datum"`   // of the rows that name none of their own
	Format   string            `json:"format"`  // "csv" for any separated text, "xlsx" or "json"
	Encoding string            `json:"encoding,omitempty"`
	Sheet    string            `json:"sheet,omitempty"`
	Warnings []string          `json:"warnings"`
	Effects  []Effect          `json:"effects,omitempty"` // on campaigns; each is also a warning
	Preview  *Preview          `json:"preview,omitempty"` // in a dry run

	// Notices are the Warnings, in the same order, with the codes by which a page words them.
	Notices []message.Message `json:"-"`
}

// Preview shows a file to someone who is to confirm or to mend it.
type Preview struct {
	Headers []string      `json:"headers"`  // blank if the file has none
	Sample  []SamplePoint `json:"sample"`   // at most 512 points, from all through the file
	Bounds  Bounds        `json:"bounds"`   // of all good rows
	BadRows []BadRow      `json:"bad_rows"` // the first twenty
}

// SamplePoint is a POI of a file or of a stored set, in WGS-84.
type SamplePoint struct {
	ID   string  `json:"id"`
	Name string  `json:"name"`
	Lat  float64 `json:"lat"`
	Lng  float64 `json:"lng"`
}

// Bounds is a box in WGS-84. Only the view given to [Store.Sketch] may span 180°.
type Bounds struct {
	South float64 `json:"south"`
	West  float64 `json:"west"`
	North float64 `json:"north"`
	East  float64 `json:"east"`
}

// FileError refuses a file, and shows as much of it as was understood.
type FileError struct {
	Preview
	Columns     map[string]string // nil if they could not be told
	BadRowCount int64
	cause       error
}

// Error says why the file was refused.
func (e *FileError) Error() string { return e.cause.Error() }

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.cause }

func (in *intake) preview(bad badRows) Preview {
	low, high := in.spread.SouthWest, in.spread.NorthEast
	return Preview{
		Headers: in.file.Headings(), Sample: slices.Clone(in.sample), BadRows: append([]BadRow{}, bad.first...),
		Bounds: Bounds{South: low.Lat, West: low.Lng, North: high.Lat, East: high.Lng},
	}
}

func (in *intake) refusal(bad badRows, cause error) error {
	return &FileError{Preview: in.preview(bad), Columns: in.file.Columns(), BadRowCount: bad.count, cause: cause}
}

func (m *merge) report() ImportReport {
	form := m.file.Form()
	report := ImportReport{
		Set: m.options.Set, Imported: m.imported, Skipped: m.bad.count, Duplicates: m.duplicates, Total: m.total,
		Added: m.imported - m.stayed, Removed: m.removed, Moved: m.moved,
		DryRun: m.options.DryRun, Columns: m.file.Columns(), Format: form.Format, Encoding: form.Encoding, Sheet: form.Sheet,
		Warnings: append(m.warnings(), m.bad.lines("skipped ")...),
	}
	if datum := m.file.Datum(); datum != nil {
		report.Datum = *datum
	}
	if len(m.usedBy) > 0 && m.removed > m.stayed {
		report.Warnings = append(report.Warnings, fmt.Sprintf("%d of the set's %d ids go while it is in use by %s; players' tries are counted by id",
			m.removed, m.removed+m.stayed, strings.Join(m.usedBy, ", ")))
	}
	if m.options.DryRun {
		report.Preview = new(m.preview(m.bad))
	}
	return report
}

func notices(warnings []string) (all []message.Message) {
	for _, text := range warnings {
		all = append(all, message.Message{Text: text})
	}
	return all
}

func (in *intake) warnings() []string {
	warnings := append(in.unstated.warnings(), in.file.Warnings()...)
	if in.madeIDs > 0 {
		warnings = append(warnings, plural(in.madeIDs, "row")+" had no id and got one made from name and coordinates, "+
			"which changes when those do; if the file has ids, name their column with --columns id=…")
	}
	return append(warnings, in.outlierWarnings()...)
}

func (in *intake) outlierWarnings() (warnings []string) {
	outliers := in.spread.Outliers()
	for _, o := range outliers[:min(len(outliers), outliersShown)] {
		rows, advice := "", "check that it is no placeholder or slip"
		if o.Repeats > 0 {
			rows = " and " + plural(o.Repeats, "more row")
		}
		if o.LooksSwapped {
			advice = "its latitude and longitude look swapped"
		}
		warnings = append(warnings, fmt.Sprintf("%s %d%s: (%.7g, %.7g) is an outlier, about %.0f km from the other points, and was kept; %s",
			in.file.Unit(), o.Line, rows, o.Point.Lat, o.Point.Lng, o.Meters/1000, advice))
	}
	if more := len(outliers) - outliersShown; more > 0 {
		warnings = append(warnings, "the file has "+plural(int64(more), "more outlier"))
	}
	return warnings
}
