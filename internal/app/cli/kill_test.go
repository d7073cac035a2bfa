package cli_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

const (
	rushSeed       = 2017 // of the players' choices; the servers' rolls have none
	rushPlayers    = 24
	rushStock      = 120
	rushBudgetFen  = 12345
	rushTries      = 500
	winsBeforeKill = rushStock / 3
	rushCampaign   = `{id: spring, name: Rush, time_zone: UTC, start: 2020-01-01, end: 2099-01-01, currency: CNY,
  prizes: [{id: cash, kind: cash, min: 0.01, max: 8.88}],
  tasks: [{id: rain, pois: shops, tries: %d, drops: [{prize: cash, chance: 0.6, stock: %d, budget: %d.%02d}]}]}`
)

const clusterSecret = "REDRAIN_CLUSTER_SECRET=a secret for the cluster"

func TestAKilledServerLosesNoAwardAndStrandsNoCash(t *testing.T) {
	t.Parallel()
	t.Run("three on mysql", func(t *testing.T) {
		t.Parallel()
		r := newRush(t, 3, "REDRAIN_DB="+testrig.MySQLURL(t)).startAll()
		r.race(func() {}) // the other two must finish alone
	})
	t.Run("one on sqlite", func(t *testing.T) {
		t.Parallel()
		r := newRush(t, 1).startAll()
		r.race(func() { r.start(0) })
	})
}

// A builder and two followers in a chain route players among them. Under the
// rush the builder is killed, a Redis primary dies, and MySQL crashes.
func TestAClusterLosesNoAwardWhenNodeRedisAndMySQLFail(t *testing.T) {
	t.Parallel()
	database, crashMySQL := testrig.StartMySQL(t)
	redis := testrig.StartRedisCluster(t)
	r := newRush(t, 3, "REDRAIN_DB="+database, "REDRAIN_REDIS="+redis.URL(), clusterSecret)
	r.missesInRedis = true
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

func TestDrawsOutliveTheDatabaseMemberInUse(t *testing.T) {
	t.Parallel()
	cluster := testrig.StartGalera(t)
	r := newRush(t, 2, "REDRAIN_DB="+cluster.NewDatabase(t).URL(0, 1, 2)).startAll()
	r.victim = nil
	awaitMember := func(member int) {
		apptest.Eventually(t, fmt.Sprint("both nodes report member ", member), func() bool {
			output, _ := r.command("redrain", "status", "--json").Output() // it fails while the failed draws are a finding
			status := apptest.Answer{Body: string(output)}
			return status.Text("nodes.0.database_member") == cluster.Members[member].Address &&
				status.Text("nodes.1.database_member") == cluster.Members[member].Address
		})
	}
	awaitMember(0)
	r.race(cluster.Members[0].Kill)
	awaitMember(1)
}

func TestTwoNodesThatWriteToDifferentMembersFailNoDraw(t *testing.T) {
	t.Parallel()
	database := testrig.SharedGalera(t).NewDatabase(t)
	// A busy machine must not be what refuses a draw.
	r := newRush(t, 2, "REDRAIN_DB="+database.URL(0), "REDRAIN_OVERLOAD_STEP=normal", "REDRAIN_MAX_WAIT=10s")
	r.start(0)
	r.start(1, "--db", database.URL(1))
	r.race(nil)
}

func stderrOf(err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return string(exit.Stderr)
	}
	return ""
}

// BenchmarkDrawsResumeOnAnotherMember times how long no new draw succeeds
// after the database member in use has died, or frozen.
func BenchmarkDrawsResumeOnAnotherMember(b *testing.B) {
	for name, signal := range map[string]string{"killed": "-KILL", "frozen": "-STOP"} {
		b.Run(name, func(b *testing.B) {
			var slowest time.Duration
			for b.Loop() {
				cluster := testrig.StartGalera(b)
				r := newRush(b, 1, "REDRAIN_DB="+cluster.NewDatabase(b).URL(0, 1, 2)).startAll()
				r.run("kill", signal, strconv.Itoa(cluster.Members[0].PID()))
				start := time.Now()
				answer, err := r.drawUntilDefinite(b.Context(), "ann", "key", rand.New(rand.NewPCG(rushSeed, 0)))
				if slowest = max(slowest, time.Since(start)); err != nil || answer.Status != http.StatusOK {
					b.Fatalf("got %s (%v)", answer.Body, err)
				}
			}
			b.ReportMetric(slowest.Seconds(), "s/slowest")
		})
	}
}

// BenchmarkEditReachesTenFollowers times an apply, from the start of the
// command until the last of ten followers, in two chains of five, shows it.
func BenchmarkEditReachesTenFollowers(b *testing.B) {
	s := shell{t: b, dir: b.TempDir(), env: []string{"REDRAIN_DB=" + testrig.MySQLURL(b), clusterSecret}}
	s.run("redrain", "import", "pois", s.write("shops.csv", apptest.Shops), "--set", "shops", "--datum", "wgs84")
	var nodes []*apptest.Client
	for node := range 11 {
		cmd := s.command("redrain", "serve", "--data", fmt.Sprint("node", node), "--listen", "127.0.0.1:0")
		if cmd.Stderr = nil; node > 0 {
			cmd.Args = append(cmd.Args, "--follow", nodes[max(0, node-2)].URL)
		}
		nodes = append(nodes, apptest.NewClient(b, s.launch(cmd).URL))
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

// rush is a crowd that empties one cash pool through real processes.
type rush struct {
	shell
	client *http.Client
	urls   []atomic.Pointer[string]
	victim *exec.Cmd
	// missesInRedis says that a failover may lose misses.
	missesInRedis bool

	// failed counts the draws that got no answer, or 503.
	wins, failed atomic.Int64
	killTime     chan struct{}
	// killed keeps the last packets for after the kill, however late it comes.
	killed chan struct{}
}

func newRush(t testing.TB, servers int, env ...string) *rush {
	r := &rush{
		shell:    shell{t: t, dir: t.TempDir(), env: append(env, "REDRAIN_APP_SECRET="+apptest.Secret, "REDRAIN_DATA=node0")},
		client:   &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: rushPlayers}},
		urls:     make([]atomic.Pointer[string], servers),
		killTime: make(chan struct{}), killed: make(chan struct{}),
	}
	t.Cleanup(r.client.CloseIdleConnections)
	campaign := fmt.Sprintf(rushCampaign, rushTries, rushStock, rushBudgetFen/100, rushBudgetFen%100)
	r.publish(campaign)
	return r
}

func (r *rush) startAll() *rush {
	r.victim = r.start(0)
	for node := 1; node < len(r.urls); node++ {
		r.start(node)
	}
	return r
}

// start serves from the node's own folder, and returns once the campaign is live there.
func (r *rush) start(node int, flags ...string) *exec.Cmd {
	args := []string{"serve", "--data", "node" + strconv.Itoa(node), "--listen", "127.0.0.1:0", "--rate-limit", "off"}
	cmd := r.command("redrain", append(args, flags...)...)
	r.urls[node].Store(&r.awaitLive(r.launch(cmd).URL).URL)
	return cmd
}

// race lets the players draw until all is gone. Under them it kills the victim, if
// there is one, and calls afterKill. Without afterKill, no draw may fail.
func (r *rush) race(afterKill func()) {
	var players sync.WaitGroup
	defer players.Wait()
	ctx, cancel := context.WithTimeout(r.t.Context(), 2*time.Minute)
	defer cancel()
	told := make([]map[string]string, rushPlayers)
	for i := range told {
		players.Go(func() {
			var err error
			if told[i], err = r.play(ctx, "player"+strconv.Itoa(i), rand.New(rand.NewPCG(rushSeed, uint64(i)))); err != nil {
				r.t.Errorf("player%d: %v", i, err)
				cancel()
			}
		})
	}
	select {
	case <-r.killTime:
	case <-ctx.Done():
		r.t.Fatalf("the rush ended after %d wins", r.wins.Load())
	}
	if r.victim != nil {
		r.kill(r.victim)
	}
	if afterKill != nil {
		afterKill()
	}
	close(r.killed)
	players.Wait()
	if failed := r.failed.Load(); afterKill != nil && failed == 0 {
		r.t.Error("no player noticed the kill")
	} else if afterKill == nil && failed > 0 {
		r.t.Errorf("%d draws failed, though nothing was killed", failed)
	}
	r.audit(told)
}

// play draws until the pool is empty, and returns the amount and owner of each award by id.
func (r *rush) play(ctx context.Context, player string, choices *rand.Rand) (map[string]string, error) {
	awards, answers := map[string]string{}, map[string]string{}
	for try := range rushTries {
		key := "key" + strconv.Itoa(try)
		answer, err := r.drawUntilDefinite(ctx, player, key, choices)
		switch {
		case err != nil:
			return awards, err
		case answer.Text("code") == "sold_out":
			return awards, r.replay(ctx, player, answers, choices)
		case answer.Status != http.StatusOK:
			return awards, fmt.Errorf("%s: %s", key, answer.Body)
		case answer.Text("result") == "won":
			awards[answer.Text("award.id")] = player + " " + answer.Text("award.amount")
			r.countWin(ctx)
		}
		answers[key] = answer.Body
	}
	return awards, errors.New("the pool outlasted all tries")
}

func (r *rush) countWin(ctx context.Context) {
	switch wins := r.wins.Add(1); {
	case wins == winsBeforeKill:
		close(r.killTime)
	case wins > 2*winsBeforeKill:
		select {
		case <-r.killed:
		case <-ctx.Done():
		}
	}
}

// replay checks that every key still has its first answer.
func (r *rush) replay(ctx context.Context, player string, answers map[string]string, choices *rand.Rand) error {
	for try := range len(answers) {
		key := "key" + strconv.Itoa(try)
		again, err := r.drawUntilDefinite(ctx, player, key, choices)
		if err != nil {
			return err
		}
		if forgotten := r.missesInRedis && strings.Contains(answers[key], `"missed"`); again.Body != answers[key] && !forgotten {
			return fmt.Errorf("%s has two answers:\n%s\n%s", key, answers[key], again.Body)
		}
	}
	return nil
}

// drawUntilDefinite sends one key until the answer is definite. Now and then it sends the
// key twice at once, as an impatient app would.
func (r *rush) drawUntilDefinite(ctx context.Context, player, key string, choices *rand.Rand) (apptest.Answer, error) {
	for ctx.Err() == nil {
		copies := make([]apptest.Answer, 1+choices.IntN(3)/2)
		var sent sync.WaitGroup
		for i := range copies {
			url := *r.urls[choices.IntN(len(r.urls))].Load()
			sent.Go(func() {
				var err error
				if copies[i], err = apptest.SendDraw(ctx, r.client, url, player, key); err != nil || copies[i].Status >= http.StatusInternalServerError {
					r.failed.Add(1)
				}
			})
		}
		sent.Wait()
		first, last := copies[0], copies[len(copies)-1]
		// A miss locks no pool and a refusal stores nothing, so the last unit may go between the two copies' reads.
		for i, answer := range copies {
			if answer.Text("result") == "missed" && copies[len(copies)-1-i].Text("code") == "sold_out" && !r.missesInRedis {
				return answer, nil
			}
		}
		if r.missesInRedis && first.Text("result") == "missed" && isDefinite(last) {
			return last, nil
		}
		if r.missesInRedis && last.Text("result") == "missed" && isDefinite(first) {
			return first, nil
		}
		if first.Status == http.StatusOK && last.Status == http.StatusOK && first.Body != last.Body {
			return first, fmt.Errorf("%s has two answers:\n%s\n%s", key, first.Body, last.Body)
		}
		if isDefinite(first) && isDefinite(last) {
			if first.Status != last.Status {
				return first, fmt.Errorf("%s was both rolled and refused:\n%s\n%s", key, first.Body, last.Body)
			}
			return first, nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	return apptest.Answer{}, fmt.Errorf("%s has no answer: %w", key, ctx.Err())
}

func isDefinite(a apptest.Answer) bool {
	return a.Status != 0 && a.Status < http.StatusInternalServerError && a.Text("code") != "in_progress"
}

// audit compares the export with what the players were told.
func (r *rush) audit(toldEach []map[string]string) {
	told, paidFen := map[string]string{}, 0
	for _, awards := range toldEach {
		maps.Copy(told, awards)
	}
	exported := apptest.ReadAwards(r.t, r.run("redrain", "export", "awards", "--campaign", "spring").Body)
	for _, award := range exported {
		fen, err := strconv.Atoi(strings.Fields(award)[1])
		apptest.Must(r.t, err)
		paidFen += fen
	}
	if !maps.Equal(told, exported) {
		r.t.Errorf("players were told of\n%v\nand the export has\n%v", told, exported)
	}
	if awards := len(exported); awards != rushStock || paidFen != rushBudgetFen {
		r.t.Errorf("%d awards paid %d, want %d that pay %d", awards, paidFen, rushStock, rushBudgetFen)
	}
	r.run("redrain", "verify")
}
