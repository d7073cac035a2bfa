package poi

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi/internal/poitest"
)

func TestImportReadsFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	const cafe = "1,Café,48.5,2.25,\n"
	tests := []struct{ name, file, columns, want string }{
		{"plain", "id,name,lat,lng\n1,Café,48.5,2.25", "", cafe},
		{"German Excel", "\ufeffFilial-Nr.;Bezeichnung;Länge;Breite\r\n1;Café;2,25;48,5\r\n;;;\r\n", "", cafe},
		{"tabs and spaces", "stop_id\tstop_name\tstop_lat\tstop_lon\n 1 \tCafé\u00a0\t48.5 \t2.25\n", "", cafe},
		{"quoted decimal commas", "ID,Name,Y,X\n1,Café,\"48,5\",\"2,25\",\n", "", cafe},
		{"Chinese", "门店编号,名称,经度,纬度,区县\n1,星巴克,121.5,31.2,浦东新区\n", "", "1,星巴克,31.2,121.5,浦东新区\n"},
		{"chosen columns", "id,k,Was?,a,b\n9,1,Café,48.5,2.25\n", "id=k, name=was,lat=4,lng=B", cafe},
		{"no header", "2.25,48.5,1,Café\n", "lng=1,lat=2,id=3,name=4", cafe},
		{"ids to the letter", "id,lat,lng\n2022072512345928259,1,1\n00123,1,1\n123,1,1\na,1,1\nA,1,1\n'=a,1,1\n", "",
			"''=a,,1,1,\n00123,,1,1,\n123,,1,1,\n2022072512345928259,,1,1,\nA,,1,1,\na,,1,1,\n"},
		{"the ends of the Earth", "id,lat,lng\na,90,180\nb,-90,-180\nc,0,-179.9995\nd,1e-5,1.23456789\n", "",
			"a,,90,180,\nb,,-90,-180,\nc,,0,-179.9995,\nd,,0.00001,1.2345679,\n"},
		{"a repeated point", "id,name,lat,lng\n1,Café,48.5,2.25\n1,Bar,48.50,2.250\n", "", cafe},
	}
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		for _, test := range tests {
			r.load(test.file, ImportOptions{Set: "s", Columns: test.columns})
			wantSame(t, test.name, r.rows("s"), test.want)
		}
	})
}

func TestImportRefusesAndChangesNothing(t *testing.T) {
	t.Parallel()
	const start = "id,name,lat,lng\nok,Fine,1,1\n"
	tests := []struct{ file, columns, want string }{
		{"", "", "the file is empty"},
		{"id,name,lat,lng\n\n", "", "a header and no points"},
		{start + "a,A,NaN,1\n", "", `line 3, column 3 ("lat"): "NaN" is not a number`},
		{start + "a,A,1,-Inf\n", "", `column 4 ("lng"): "-Inf" is not a number`},
		{start + "a,A,1\n", "", `column 4 ("lng"): "" is empty`},
		{start + "a,A,121.47,31.23\n", "", "look swapped"},
		{start + "a,A,91,100\n", "", "is no latitude"},
		{start + "a,A,1,181\n", "", "is no longitude"},
		{start + "a,A,5411932,448251\n", "", "projected"},
		{start + "a,A,0,0\n", "", "failed address look-up"},
		{start + "a,A,48,85,2,35\n", "", "line 3: the row has 6 cells"},
		{start + "2.02207E+18,A,1,1\n", "", "a spreadsheet has rounded"},
		{start + strings.Repeat("x", 129) + ",A,1,1\n", "", "shorten it to 128"},
		{start + "\"a\nb\",A,1,1\n", "", "line break"},
		{start + "a,\x1b[2J,1,1\n", "", `"\x1b[2J" holds a control character`},
		{start + "a,\"Two\nlines\",1,1\nok,Far,1,1.001\n", "", `line 5, column 1 ("id"): "ok" is also on line 2, 111.18 m away`},
		{start + strings.Repeat("a,A,x,1\n", 5000), "", "reading stopped at line 1002"},
		{"id,lat,latitude,lng\na,1,2,3\n", "", `both column 2 ("lat") and column 3 ("latitude")`},
		{"1.5,2.5\n", "", "--order lat,lng"},
		{start, "lat=9", `there is no column "9"`},
		{start, "height=1", `cannot read "height=1"`},
		{start, "lat=3,lng=3", "is not a pair"},
	}
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load("id,lat,lng\nold,1,2\n", ImportOptions{Set: "s"})
		before := r.snapshot()
		for _, test := range tests {
			_, err := r.ImportPOIs(t.Context(), strings.NewReader(test.file), ImportOptions{Set: "s", Columns: test.columns})
			wantMentions(t, poitest.Text(err), test.want)
			if refusal, ok := errors.AsType[*FileError](err); ok {
				for _, bad := range refusal.BadRows {
					wantSame(t, "a bad row's message", poitest.Text(bad.Message), strings.TrimPrefix(bad.Column+": "+bad.Problem, ": "))
				}
			}
		}
		_, err := r.ImportPOIs(t.Context(), strings.NewReader(start), ImportOptions{Set: "my shops"})
		wantMentions(t, poitest.Text(err), "cannot be the id of a set")
		_, err = r.ImportPOIs(t.Context(), strings.NewReader("lat,lng\nx,y\n"), ImportOptions{Set: "s", SkipInvalid: true})
		wantMentions(t, poitest.Text(err), "no points, only 1 bad row")
		wantSame(t, "state", r.snapshot(), before)
		wantSame(t, "rows", r.rows("s"), "old,,1,2,\n")
		wantSame(t, "versions", r.versionsIn("poi_versions"), 1)
	})
}

func TestBadRowsAreListedByLineOrSkipped(t *testing.T) {
	t.Parallel()
	file := "id,lat,lng\nz,1,1\nz,2,2\nz,1,1\n" + strings.Repeat("a,x,1\n", 24)
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		_, err := r.ImportPOIs(t.Context(), strings.NewReader(file), ImportOptions{Set: "s"})
		lines := strings.Split(poitest.Text(err), "\n")
		if len(lines) != 22 {
			t.Fatalf("want a summary, twenty rows and the rest, got:\n%v", err)
		}
		for i, want := range map[int]string{0: "25 bad rows", 1: "line 3,", 2: "line 5,", 20: "line 23,", 21: "5 more rows"} {
			wantMentions(t, lines[i], want)
		}
		report := r.load(file, ImportOptions{Set: "s", SkipInvalid: true})
		wantMentions(t, report.Warnings[0], "skipped line 3,")
		for _, notice := range report.Notices {
			wantSame(t, "code", notice.Code, "places:skipped")
		}
		report.Warnings, report.Notices = nil, nil
		wantSame(t, "report", report, ImportReport{
			Set: "s", Imported: 1, Skipped: 25, Duplicates: 1, Total: 1, Added: 1, Format: "csv", Encoding: "UTF-8",
			Columns: map[string]string{"id": "id", "lat": "lat", "lng": "lng"},
		})
		wantSame(t, "rows", r.rows("s"), "z,,1,1,\n")
	})
}

func TestMadeIDsSurviveReordering(t *testing.T) {
	t.Parallel()
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		report := r.load("name,lat,lng\nA,1,2\nB,1,2\nA,3,4\nA,1,2\n", ImportOptions{Set: "one"})
		wantSame(t, "points and duplicates", []int64{report.Total, report.Duplicates}, []int64{3, 1})
		wantMentions(t, report.Warnings[0], "4 rows had no id")
		r.load("id;lng;lat;name\n;4;3,0;A\n;2;1;B\n;2;1;A\n", ImportOptions{Set: "two"})
		wantSame(t, "rows", r.rows("two"), r.rows("one"))
		wantMentions(t, r.rows("one"), "p31ced0ad78e0145a3e4e,A,1,2,\n")
	})
}

func TestAppend(t *testing.T) {
	t.Parallel()
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		options := ImportOptions{Set: "s", Append: true}
		r.load("id,name,lat,lng\nb,Old,2,2\nd,Old,4,4\n", options)
		report := r.load("id,name,lat,lng\ne,New,5,5\nb,New,2,2\na,New,1,1\nc,New,3,3\n", options)
		wantSame(t, "counts", []int64{report.Imported, report.Duplicates, report.Total}, []int64{3, 1, 5})
		_, err := r.ImportPOIs(t.Context(), strings.NewReader("id,lat,lng\nf,6,6\nd,9,9\n"), options)
		wantMentions(t, poitest.Text(err), "line 3", `"d" is in the set already`)
		wantSame(t, "rows", r.rows("s"), "a,New,1,1,\nb,Old,2,2,\nc,New,3,3,\nd,Old,4,4,\ne,New,5,5,\n")
	})
}

func TestDatums(t *testing.T) {
	t.Parallel()
	const file = "id,lat,lng\na,31.175304,121.531542\n"
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		wantMentions(t, fmt.Sprint(r.load(file, ImportOptions{Set: "s"}).Warnings), "no datum was stated")
		wantSame(t, "warnings", r.load(file, ImportOptions{Set: "s", Datum: new(geo.WGS84)}).Warnings, []string{})
		r.load(file, ImportOptions{Set: "s", Datum: new(geo.GCJ02)})
		wantMentions(t, r.rows("s"), ",31.17742", ",121.52721")
		wantSame(t, "in GCJ-02", r.exported(ExportOptions{Set: "s", Datum: geo.GCJ02}), "a,,31.175304,121.531542,\n")
	})
}

func TestExportHoldsNoFormulaAndImportsAgain(t *testing.T) {
	t.Parallel()
	const file = "poi_id,name,lat,lng,district\n-1,=1+1,-1.5,-2,@x\n2,'=1+1,1,1,\n3,\"a, \"\"b\"\"\r\nc\",1,1,\n4,'t Hoekje,1,1,\n"
	const want = "'-1,'=1+1,-1.5,-2,'@x\n2,''=1+1,1,1,\n3,\"a, \"\"b\"\"\r\nc\",1,1,\n4,'t Hoekje,1,1,\n"
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load(file, ImportOptions{Set: "s"})
		wantSame(t, "export", r.rows("s"), want)
		r.load(exportHeader+want, ImportOptions{Set: "again"})
		wantSame(t, "second export", r.rows("again"), want)
	})
}

func TestReplacementCountsWhatComesGoesAndMoves(t *testing.T) {
	t.Parallel()
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load("id,lat,lng\na,1,1\nb,1,1\nc,1,1\ne,1,1\n", ImportOptions{Set: "s"})
		report := r.load("id,lat,lng\nb,1,1.001\nc,1,1\nd,1,1\n", ImportOptions{Set: "s"})
		wantSame(t, "added, removed, moved", []int64{report.Added, report.Removed, report.Moved}, []int64{1, 2, 1})
	})
}

func TestOutliersAreNamedUnlessTheFileSpansTheWorld(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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

func BenchmarkImportPOIs(b *testing.B) {
	const points = 1_000_000
	r, file := newStoreRig(b, testrig.SQLite(b)()), shopsCSV("store", points)
	b.SetBytes(int64(len(file)))
	b.ReportAllocs()
	for b.Loop() {
		r.load(file, ImportOptions{Set: "s", ScratchDir: b.TempDir()})
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/points, "ns/point")
}
