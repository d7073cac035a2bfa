package geo_test

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"strconv"
	"testing"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/testrig"
)

// vectors returns the rows of a file of known answers, without its header.
func vectors(t *testing.T, name string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(openCorpus(t, "vectors/"+name)).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	return rows[1:]
}

func openCorpus(t testing.TB, name string) io.Reader {
	t.Helper()
	file, err := os.Open(testrig.Corpus(t, name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func pointAt(t *testing.T, row []string, column int) geo.Point {
	t.Helper()
	return geo.Point{Lat: number(t, row[column]), Lng: number(t, row[column+1])}
}

// chinaDistricts returns China's 2,875 districts in the file's own GCJ-02.
func chinaDistricts(t testing.TB) []geo.District {
	t.Helper()
	unzipped, err := gzip.NewReader(openCorpus(t, "districts/china_districts_datav_2021.geojson.gz"))
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Features []struct {
			Properties struct{ Adcode json.Number }
			Geometry   struct{ Coordinates json.RawMessage }
		}
	}
	if err := json.NewDecoder(unzipped).Decode(&file); err != nil || len(file.Features) != 2875 {
		t.Fatalf("%d features, %v", len(file.Features), err)
	}
	var districts []geo.District
	for _, feature := range file.Features {
		var shape orb.MultiPolygon
		if json.Unmarshal(feature.Geometry.Coordinates, &shape) != nil {
			shape = make(orb.MultiPolygon, 1)
			if err := json.Unmarshal(feature.Geometry.Coordinates, &shape[0]); err != nil {
				t.Fatal(err)
			}
		}
		districts = append(districts, geo.District{ID: feature.Properties.Adcode.String(), Shape: shape})
	}
	return districts
}
