package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

const clusterSecret = "REDRAIN_CLUSTER_SECRET=a secret for the cluster"

// A builder and two followers in a chain route players among them. Under the
// rush the builder is killed, a Redis primary dies, and MySQL crashes.
func TestAClusterLosesNoAwardOnABadNight(t *testing.T) {
	t.Parallel()
	database, crashMySQL := testrig.StartMySQL(t)
	redis := testrig.StartRedisCluster(t)
	r := newRush(t, 3, "REDRAIN_DB="+database, "REDRAIN_REDIS="+redis.URL(), clusterSecret)
	r.forgetful = true
	for node := range r.urls {
		port, err := testrig.FreePort()
		apptest.Must(t, err)
		flags := []string{"--listen", "127.0.0.1:" + port, "--advertise", "http://127.0.0.1:" + port}
		if node == 0 {
			r.victim = r.start(node, flags...)
		} else {
			r.start(node, append(flags, "--follow", *r.urls[node-1].Load())...)
		}
	}

	stray := r.command("redrain", "serve", "--data", "stray", "--listen", "127.0.0.1:0", "--redis=")
	stray.Stderr = nil
	if _, err := stray.Output(); !strings.Contains(stderrOf(err), "must use the same Redis") {
		t.Errorf("a node without Redis ended with %v: %s", err, stderrOf(err))
	}

	r.race(func() {
		redis.Primaries[0].Kill()
		crashMySQL()
	})
	if role := redis.Replicas[0].Info(t.Context(), "replication").Val(); !strings.Contains(role, "role:master") {
		t.Errorf("the replica has not taken over:\n%s", role)
	}
	last := apptest.NewClient(t, *r.urls[2].Load())
	apptest.Eventually(t, "the map shows that all is gone", func() bool { return last.Get("/v1/nearby?"+apptest.NearA).Text("points") == "[]" })
}

func stderrOf(err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return string(exit.Stderr)
	}
	return ""
}

// BenchmarkEditReachesTenFollowers times an apply, from the start of the
// command until the last of ten followers, in two chains of five, shows it.
func BenchmarkEditReachesTenFollowers(b *testing.B) {
	s := shell{t: b, dir: b.TempDir(), env: []string{"REDRAIN_DB=" + testrig.MySQLURL(b), clusterSecret}}
	s.run("redrain", "import", "pois", s.write("shops.csv", apptest.Shops), "--set", "shops", "--datum", "wgs84")
	var nodes []*apptest.Client
	for node := range 11 {
		cmd := s.command("redrain", "serve", "--data", fmt.Sprint("node", node), "--listen", "127.0.0.1:0", "--json")
		if cmd.Stderr = nil; node > 0 {
			cmd.Args = append(cmd.Args, "--follow", nodes[max(0, node-2)].URL)
		}
		stdout, err := cmd.StdoutPipe()
		apptest.Must(b, errors.Join(err, cmd.Start()))
		b.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
		var announced struct{ URL string }
		apptest.Must(b, json.NewDecoder(stdout).Decode(&announced))
		nodes = append(nodes, apptest.NewClient(b, announced.URL))
		apptest.Eventually(b, "it is ready", func() bool { return nodes[node].Get("/readyz").Status == 200 })
	}
	var slowest time.Duration
	for edit := 0; b.Loop(); edit++ {
		name, start := fmt.Sprint("Edit ", edit), time.Now()
		s.run("redrain", "apply", s.write("spring.yaml", apptest.Edit(apptest.Campaign, "2027", "2097", "春节", name, "district, round", "round")))
		for _, node := range nodes {
			apptest.Eventually(b, "the edit shows", func() bool { return node.Get("/v1/campaigns").Text("campaigns.0.name") == name })
		}
		slowest = max(slowest, time.Since(start))
	}
	b.ReportMetric(slowest.Seconds(), "s/slowest")
}
