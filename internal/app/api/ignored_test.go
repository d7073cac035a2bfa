package api_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/redrain/redrain/internal/dev/apptest"
)

const ignoredHeader = "Redrain-Ignored"

// askLoosely sends Ann's request past apptest's client, which takes only what is described.
func askLoosely(n *apptest.Node, method, target, body string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, target, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("Authorization", strings.TrimPrefix(apptest.Bearer("ann"), "Authorization: "))
	r.Header.Set("Idempotency-Key", "k")
	n.Server.ServeHTTP(w, r)
	return w
}

func TestWhatIsIgnoredIsNamed(t *testing.T) {
	t.Parallel()
	n := town(t)
	draw := func(more string) string { return strings.TrimSuffix(apptest.DrawA, "}") + more + "}" }
	for _, c := range []struct {
		method, target, body string
		status               int
		want                 string
	}{
		{"GET", nearby + "&&%64atum=wgs84&=5", "", 200, ""},
		{"GET", nearby + "&dataum=gcj02", "", 200, "dataum"},
		{"HEAD", nearby + "&Datum=gcj02&x&x=2&+limit=1", "", 200, "Datum, x, %20limit"},
		{"GET", "/v1/nearby?lat=1&lon=2", "", 400, "lon"},
		{"GET", nearby + "&a%0D%0ASet-Cookie:%3Cb%3E,c=1&纬度=1", "", 200, "a%0D%0ASet-Cookie:%3Cb%3E%2Cc, %E7%BA%AC%E5%BA%A6"},
		{"GET", nearby + "&" + strings.Repeat("x", 9000) + "&a&b&c&d&e&f&g&h&i", "", 200, strings.Repeat("x", 40) + ", a, b, c, d, e, f, g"},
		{"GET", "/v1/campaigns?%zz", "", 200, "%25zz"},
		{"GET", "/v1/nowhere?a=1", "", 404, ""},
		{"POST", "/v1/draws", draw(`,"DATUM":"wgs84","\u0063ode":"\":"`), 200, ""},
		{"POST", "/v1/draws?datum=gcj02", draw(`,"dataum":"gcj02","extra":{"deep":[{"er":1}]},"a\"\n" :1`), 200, "datum, dataum, extra, a%22%0A"},
		{"POST", "/v1/draws", `{"campain":"spring","lat":"1"}`, 400, "campain"}, //nolint:misspell // the mistake under test
		{"POST", "/v1/draws", `{"cut":"short`, 400, ""},
		{"POST", "/v1/draws", `[{"a":1}]`, 400, ""},
		{"POST", "/v1/guests", `{"campaign":"spring"}`, 403, "campaign"},
		{"POST", "/v1/guests", `"no JSON`, 403, ""},
		{"POST", "/v1/me/awards/x/collect", `{"openid":"oAnn"}`, 404, "openid"},
	} {
		if w := askLoosely(n, c.method, c.target, c.body); w.Code != c.status || strings.Join(w.Header()[ignoredHeader], "|") != c.want {
			t.Errorf("%s %.100s %s: got %d %q, want %d %q", c.method, c.target, c.body, w.Code, w.Header()[ignoredHeader], c.status, c.want)
		}
	}
}

// The tile is cached in between, and its header must not be.
func TestAnIgnoredParameterChangesNothingElse(t *testing.T) {
	t.Parallel()
	n := town(t)
	for _, target := range []string{nearby, "/v1/tiles/0/0/0.json?campaign=spring"} {
		mistyped, plain := askLoosely(n, "GET", target+"&dataum=gcj02", ""), askLoosely(n, "GET", target, "")
		plain.Header()["X-Request-Id"] = mistyped.Header()["X-Request-Id"]
		mistyped.Header().Del(ignoredHeader)
		if mistyped.Body.String() != plain.Body.String() || !maps.EqualFunc(mistyped.Header(), plain.Header(), slices.Equal) {
			t.Errorf("%s: got %v %s, and without it %v %s", target, mistyped.Header(), mistyped.Body, plain.Header(), plain.Body)
		}
		if !strings.Contains(plain.Header().Get("Access-Control-Expose-Headers"), ignoredHeader) {
			t.Errorf("%s: other origins cannot read the header", target)
		}
	}
}

func TestEachRouteKnowsJustItsDescribedParameters(t *testing.T) {
	t.Parallel()
	n := town(t)
	spec, err := openapi3.NewLoader().LoadFromData([]byte(n.Get("/openapi.json").Body))
	apptest.Must(t, err)
	all, routes := map[string]bool{"dataum": true}, map[string][]string{}
	for path, item := range spec.Paths.Map() {
		for method, operation := range item.Operations() {
			var names []string
			for _, p := range slices.Concat(item.Parameters, operation.Parameters) {
				if p.Value.In == "query" {
					all[p.Value.Name], names = true, append(names, p.Value.Name)
				}
			}
			routes[method+" "+path] = names
		}
	}
	for route, described := range routes {
		method, path, _ := strings.Cut(regexp.MustCompile(`\{\w+\}`).ReplaceAllString(route, "0"), " ")
		for name := range all {
			want := !slices.Contains(described, name) && !strings.HasSuffix(path, "/callback")
			if named := askLoosely(n, method, path+"?"+name+"=1", "").Header().Get(ignoredHeader) == name; named != want {
				t.Errorf("%s names %s as ignored: %t", route, name, named)
			}
		}
	}
}

func TestIgnoredNamesAreLoggedSparingly(t *testing.T) {
	t.Parallel()
	n := town(t)
	for range 3 {
		askLoosely(n, "GET", nearby+"&dataum=gcj02&31.25,121.5&eyJhbGci.eyJzdWIi.c2ln&ABCD-2345", "")
		askLoosely(n, "POST", "/v1/draws", `{"dataum":"gcj02"}`)
		askLoosely(n, "GET", "/healthz?probe=1", "")
	}
	if n.Log.Count("ignored") != 2 || n.Log.Count("route=/v1/nearby name=dataum") != 1 || n.Log.Count("gcj02") != 0 {
		t.Errorf("want a line for each route, without a value; got %d", n.Log.Count("ignored"))
	}
	for letter := 'a'; letter <= 'z'; letter++ {
		askLoosely(n, "GET", fmt.Sprintf("%s&%c=1", nearby, letter), "")
	}
	n.SetTime("2027-02-01T12:30:00+08:00")
	askLoosely(n, http.MethodGet, nearby+"&dataum=gcj02", "")
	if got := n.Log.Count("ignored"); got != 21 {
		t.Errorf("got %d lines, want 20 in the first hour and one in the next", got)
	}
}
