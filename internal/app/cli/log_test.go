package cli_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/redrain/redrain/internal/app/demo"
	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestLogsNameRequestsButNoTokenOrPosition(t *testing.T) {
	t.Parallel()
	s := shell{t: t, dir: t.TempDir(), env: []string{"REDRAIN_APP_SECRET=" + apptest.Secret}}
	s.run("redrain", "import", "pois", s.write("shops.csv", apptest.Shops), "--set", "shops", "--datum", "wgs84")
	s.run("redrain", "apply", s.write("spring.yaml", apptest.Edit(apptest.Campaign, "2027-02-01", "2020-01-01", "2027-02-03", "2099-01-01", "rounds:", "#", "per:", "#")))
	var logs strings.Builder
	var at demo.Tour
	server := s.command("redrain", "serve", "--listen", "127.0.0.1:0", "--json", "--log-format", "json", "--log-level", "debug")
	server.Stderr = &logs
	stdout, err := server.StdoutPipe()
	apptest.Must(t, err)
	apptest.Must(t, server.Start())
	defer func() { _ = server.Process.Kill() }()
	apptest.Must(t, json.NewDecoder(stdout).Decode(&at))

	client, token := apptest.NewClient(t, at.URL), s.run("redrain", "token", "ann").Body
	apptest.Eventually(t, "the campaign is live", func() bool { return client.Get("/v1/nearby?"+apptest.NearA).Text("points.0.poi") == "a" })
	draw := func(key, body string) apptest.Answer {
		return client.Do(http.MethodPost, "/v1/draws", body, "Authorization: Bearer "+token, "Idempotency-Key: "+key)
	}
	far := draw("far", apptest.Edit(apptest.DrawA, "31.1774276", "31.1974276")).Refused(409, "too_far", "")
	draw("near", apptest.DrawA).Want(200, `{"result":"won"}`)
	client.Get("/v1/nearby?lat=131.1774276&lng=121.5272106").Refused(400, "invalid_request", "lat")
	apptest.Must(t, server.Process.Signal(syscall.SIGTERM))
	apptest.Must(t, server.Wait())

	outcomes := map[string]string{}
	for line := range strings.Lines(logs.String()) {
		var entry struct{ Request, Route, Outcome string }
		apptest.Must(t, json.Unmarshal([]byte(line), &entry))
		outcomes[entry.Request] = entry.Route + " " + entry.Outcome
	}
	if got := outcomes[far.Header.Get("X-Request-Id")]; got != "/v1/draws too_far" {
		t.Errorf("the refused draw is logged as %q", got)
	}
	for _, private := range []string{token[len(token)-20:], apptest.Secret, "74276", "5272106"} {
		if strings.Contains(logs.String(), private) {
			t.Errorf("the logs hold %s:\n%s", private, &logs)
		}
	}
}
