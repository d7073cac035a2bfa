package node_test

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

// fetch asks for what no description covers, and fails unless the status is the wanted one.
func fetch(t *testing.T, url, token string, want int) string {
	t.Helper()
	request, err := http.NewRequest(http.MethodGet, url, nil)
	apptest.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	apptest.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	apptest.Must(t, err)
	if response.StatusCode != want {
		t.Errorf("%s answers %d, want %d: %.200s", url, response.StatusCode, want, body)
	}
	return string(body)
}

func TestMetricsAndProfilesAreNotPublic(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	together, apart := apptest.Start(t, node.Settings{}), apptest.Start(t, node.Settings{AdminListener: listener})
	viewer, payer := together.AdminToken(admin.Grant{Name: "viewer", Role: admin.Viewer}), together.AdminToken(admin.Grant{Name: "payer", Role: admin.Payer})
	for _, path := range []string{"/metrics", "/debug/pprof/heap"} {
		fetch(t, together.URL+path, "", 401)
		fetch(t, together.URL+path, viewer+"x", 401)
		fetch(t, together.URL+path, payer, 403)
		fetch(t, together.URL+path, viewer, 200)
		fetch(t, apart.URL+path, "", 404)
		fetch(t, "http://"+listener.Addr().String()+path, "", 200)
	}
	fetch(t, together.URL+"/debug/pprof/cmdline", viewer, 404)
}

func TestMetricsCountByPatternAndOutliveTheDatabase(t *testing.T) {
	mysql := testrig.NewProxy(t, testrig.MySQLURL(t))
	n := apptest.Start(t, node.Settings{DatabaseURL: mysql.URL}).OpenTown()
	tokens := map[string]string{}
	for _, name := range []string{"scraper", "revoked", "unused"} {
		tokens[name] = n.AdminToken(admin.Grant{Name: name, Role: admin.Viewer})
	}
	fetch(t, n.URL+"/metrics", tokens["scraper"], 200)
	fetch(t, n.URL+"/metrics", tokens["revoked"], 200)
	_, err := n.Stores().Desk.RevokeToken(t.Context(), apptest.Owner(), admin.Ref{ID: "revoked"})
	apptest.Must(t, err)
	fetch(t, n.URL+"/metrics", tokens["revoked"], 401)
	n.Get("/v1/districts/east")
	n.Get("/v1/districts/atlantis")
	fetch(t, n.URL+"/atlantis", "", 404)

	mysql.Cut()
	fetch(t, n.URL+"/metrics", tokens["revoked"], 503)
	fetch(t, n.URL+"/metrics", tokens["unused"], 503)
	metrics := fetch(t, n.URL+"/metrics", tokens["scraper"], 200)
	mysql.Mend()
	for _, line := range []string{
		`redrain_request_duration_seconds_count{route="/v1/districts/{id}"} 2`,
		`redrain_refusals_total{code="not_found",route="/v1/districts/{id}"} 1`,
		`redrain_refusals_total{code="not_found",route="none"} 1`,
	} {
		if !strings.Contains(metrics, line+"\n") || strings.Contains(metrics, "atlantis") {
			t.Errorf("want %s, and no path, in:\n%s", line, metrics)
		}
	}
}

func TestEveryAnswerHasARequestID(t *testing.T) {
	n := apptest.Start(t, node.Settings{})
	idOf := func(sent string) string { return n.Get("/healthz", "X-Request-Id: "+sent).Header.Get("X-Request-Id") }
	if got := idOf("from-a.proxy_7"); got != "from-a.proxy_7" {
		t.Errorf("a proxy's id became %q", got)
	}
	for _, unfit := range []string{"", `a "b" c`, strings.Repeat("a", 65)} {
		if first, second := idOf(unfit), idOf(unfit); len(first) != 16 || first == second {
			t.Errorf("%q became %q and %q, want two new ids", unfit, first, second)
		}
	}
}
