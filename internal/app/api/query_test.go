package api

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAQueryReadsAsNetURLWouldHaveIt(t *testing.T) {
	piece := rapid.SampledFrom([]string{"lat", "lat", "late", "l", "=", "=", "&", "&", "1.5", "é", "+", "%61", "%", ";"})
	rapid.Check(t, func(t *rapid.T) {
		raw := strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), "")
		q := queryOf(&http.Request{URL: &url.URL{RawQuery: raw}})
		values, err := url.ParseQuery(raw)
		if (q.err != nil) != (err != nil) {
			t.Fatalf("%q gives %v, want %v", raw, q.err, err)
		}
		want := values["lat"]
		if value, times := q.find("lat"); err == nil && (times != len(want) || times > 0 && value != want[times-1]) {
			t.Fatalf("%q has lat %d times, last as %q; want %q", raw, times, value, want)
		}
	})
}
