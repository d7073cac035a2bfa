package poi

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/testrig"
)

func corpusFile(t *testing.T, name string) io.Reader {
	data, err := os.ReadFile(testrig.Corpus(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(data)
}

func TestCorpusPOIs(t *testing.T) {
	tests := []struct {
		file, columns string
		points        int64
		row           string
	}{
		{"de_db_stations_semicolon.csv", "", 6605, "8000001,Aachen Hbf,50.7678,6.091499,\n"},
		{"us_muni_gtfs_stops.txt", "", 3631, "\n390,19th Avenue & Holloway St,37.72119,-122.475096,\n"},
		{"cn_baidu_malls_bom.csv", "", 35, "844a750e0f107ea062685846,维多利购物中心,40.8156118,111.6623521,\n"},
		{"us_mcdonalds_noheader.csv", "lng=1,lat=2", 14169, ",,25.789141,-80.140924,\n"},
	}
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		for _, test := range tests {
			report, err := r.ImportPOIs(t.Context(), corpusFile(t, "pois/"+test.file), ImportOptions{Set: "s", Columns: test.columns})
			r.ok(err)
			wantSame(t, test.file, report.Imported, test.points)
			rows := r.rows("s")
			wantSame(t, test.file+" has "+test.row, strings.Contains(rows, test.row), true)
			r.load(exportHeader+rows, ImportOptions{Set: "s"})
			wantSame(t, test.file+" imported from its export", r.rows("s"), rows)
		}
	})
}

func TestCorpusFilesThatAreRefused(t *testing.T) {
	r := newStoreRig(t, testrig.SQLite(t)())
	for file, want := range map[string]string{
		"cn_starbucks_dianping_gbk.csv":    "found no column for lat",
		"cn_amap_city_centers.csv":         "found no column for lat",
		"fr_velib_semicolon.csv":           "found no column for lat",
		"us_mcdonalds_noheader.csv":        "--columns",
		"cn_metro_baidu.xlsx":              "Excel workbook",
		"tw_taoyuan_ponds.xlsx":            "Excel workbook",
		"cn_amap_companies.xls":            "legacy Excel",
		"gr_patras_shops_overpass.geojson": "JSON",
	} {
		_, err := r.ImportPOIs(t.Context(), corpusFile(t, "pois/"+file), ImportOptions{Set: "s", SkipInvalid: true})
		wantMentions(t, fmt.Sprint(err), want)
	}
}

func TestCorpusDistricts(t *testing.T) {
	tests := []struct {
		file               string
		imported, replaced int
		warnings           string
	}{
		{"marne_communes.geojson", 613, 0, "[]"},
		{"china_provinces_datav_raw.json", 34, 0, `[skipped feature 35 ("100000_JD"): it has no name]`},
		{"shenzhen_440300_datav_raw.json", 9, 0, "[]"},
		{"shenzhen_440300_datav_raw.json", 9, 9, "[]"},
	}
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		for _, test := range tests {
			report, err := r.ImportDistricts(t.Context(), corpusFile(t, "districts/"+test.file), DistrictOptions{Datum: new(geo.GCJ02)})
			r.ok(err)
			wantSame(t, test.file, []int{report.Imported, report.Replaced}, []int{test.imported, test.replaced})
			wantSame(t, test.file, fmt.Sprint(report.Warnings), test.warnings)
		}
	})
}

func TestCorpusCensusOfChina(t *testing.T) {
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		t.Parallel()
		report, err := r.ImportDistricts(t.Context(), corpusFile(t, "districts/china_districts_datav_2021.geojson.gz"), DistrictOptions{Datum: new(geo.GCJ02)})
		r.ok(err)
		wantSame(t, "districts", report.Imported, 2875)
		wantSame(t, "cafés", r.load(plainStarbucks(t), ImportOptions{Set: "s", Datum: new(geo.GCJ02)}).Imported, 1989)
		counts := r.census("s")
		wantSame(t, "districts with cafés", len(counts), 108)
		wantSame(t, "counts", []int64{counts[""], counts["310115"], counts["110105"], counts["310104"]}, []int64{0, 165, 127, 70})
	})
}

// plainStarbucks undoes that file's encoding, its JSON cell and its swapped axes.
func plainStarbucks(t *testing.T) string {
	rows, err := csv.NewReader(simplifiedchinese.GBK.NewDecoder().Reader(corpusFile(t, "pois/cn_starbucks_dianping_gbk.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	lines, bare := []string{"name\tlng\tlat"}, strings.NewReplacer(`{"lat": `, "", `, "lng": `, "\t", "}", "")
	for _, row := range rows[1:] {
		lines = append(lines, row[0]+"\t"+bare.Replace(row[5]))
	}
	return strings.Join(lines, "\n")
}
