package redisdb_test

import (
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/internal/redisdb"
	"github.com/redrain/redrain/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

const key = "redrain:test"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url string) *redisdb.DB {
	t.Helper()
	db, err := redisdb.Open(url)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func set(t *testing.T, db *redisdb.DB, value string) error {
	client, err := db.Client(t.Context())
	if err != nil {
		return err
	}
	pipe := client.Pipeline()
	pipe.Get(t.Context(), key)
	written := pipe.Set(t.Context(), key, value, 0)
	_, _ = pipe.Exec(t.Context()) // each command has its own error
	return written.Err()
}

// wantError also checks that no password is quoted. All of them hold "s3cret".
func wantError(t *testing.T, what string, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("%s: got %v, want %q and no password", what, err, words)
	}
}

// awaitWrite writes through db until that reaches server.
func awaitWrite(t *testing.T, db *redisdb.DB, server *testrig.Redis, value string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		err := set(t, db, value)
		if err == nil && server.Get(t.Context(), key).Val() == value {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("no write reaches %s: %v", server.Address, err)
		}
	}
}

func TestBadURLsAreRefusedWithoutTheirPasswords(t *testing.T) {
	for url, words := range map[string]string{
		"127.0.0.1:6379":                                              "must look like redis://",
		"unix://:s3cret@/tmp/redis":                                   "must look like redis://",
		"redis://:s3cret@a,,b":                                        "must look like redis://",
		"redis://:s3cret@a,redis://:s3cret@b":                         "a list of URLs",
		"redis+sentinel://:s3cret@a,b/":                               "name is missing",
		"redis+sentinel://:s3cret@a,b,/name":                          "host 3 is empty",
		"redis+sentinel://:s3cret@a, b/name":                          "host 2 has a space",
		"redis+sentinel://:s3cret@a:26x79/name":                       "the port of host 1",
		"redis+sentinel://a/name?sentinel_user=s3cret":                `no parameter "sentinel_user"`,
		"redis+sentinel://a/name?sentinel_password=a&s3cret=b":        "is unknown",
		"redis://:1#s3cret@a":                                         "percent-encoded",
		"redis://:s3cret%@a":                                          "percent-encoded",
		"redis://a?sentinel_password=s3cret":                          "redis+sentinel://",
		"redis://:s3cret@a?tls-ca=ca.pem":                             "needs TLS",
		"rediss://:s3cret@a?tls-ca=missing.pem":                       "missing.pem",
		"rediss+sentinel://:s3cret@a/name?tls-ca=url.go":              "PEM certificates",
		"redis+sentinel://:s3cret@a,b":                                "`sentinel monitor`",
		"redis+sentinel://:s3cret@/name":                              "must look like redis+sentinel://",
		"redis+sentinel://:s3cret@a/name/first":                       "must look like redis+sentinel://",
		"redis+sentinel://a/name?sentinel_username=watcher":           "sentinel_password",
		"redis+sentinel://a/name?sentinel_password=s3cret@s3cret/x":   "percent-encoded",
		"redis+sentinel://a/name?sentinel_password=s3cret&s3cret":     "percent-encoded",
		"redis+sentinel://a/name?sentinel_password=s3cret#and-s3cret": "percent-encoded",
	} {
		_, err := redisdb.Open(url)
		wantError(t, url, err, words)
	}
}

func TestTheURLSetsTimeOuts(t *testing.T) {
	t.Parallel()
	client, err := open(t, testrig.StartRedis(t).URL()+"?read_timeout=7s&write_timeout=-1").Client(t.Context())
	must(t, err)
	if got := client.(*redis.Client).Options(); got.ReadTimeout != 7*time.Second || got.WriteTimeout != 2*time.Second {
		t.Errorf("reads time out after %v, and writes after %v", got.ReadTimeout, got.WriteTimeout)
	}
}

func TestAWrongURLSaysWhatToDo(t *testing.T) {
	t.Parallel()
	s := testrig.StartRedisSentinels(t, false)
	sentinel := s.Sentinels[0].Address
	edited := func(from, to string) string { return strings.Replace(s.URL, from, to, 1) }
	must(t, s.Sentinels[0].Do(t.Context(), "SENTINEL", "MONITOR", "crossed", "127.0.0.1", strings.TrimPrefix(s.Replica.Address, "127.0.0.1:"), 3).Err())
	for url, words := range map[string]string{
		"redis://" + sentinel:                            "is a sentinel; write the URL as redis+sentinel://",
		"redis://" + sentinel + "/3":                     "is a sentinel; write the URL as redis+sentinel://",
		s.Sentinels[0].URL():                             "if it is a sentinel, write redis+sentinel://",
		s.Replica.URL():                                  "is a replica; name its primary",
		s.Primary.URL() + "," + s.Replica.Address:        "name only the primary, or its sentinels",
		"redis+sentinel://" + s.Primary.Address + "/any": "is no sentinel",
		"redis+sentinel://" + sentinel + "/crossed":      "but it is a replica",
		edited("/prizes", "/other"):                      `monitors nothing named "other"`,
		edited(testrig.SentinelPassword, "s3cret"):       "check sentinel_username and sentinel_password",
		edited(testrig.RedisPassword, "s3cret"):          "check the user and password before the @",
	} {
		wantError(t, url, set(t, open(t, url), ""), words)
	}

	must(t, set(t, open(t, edited("/prizes", "/prizes/3")), "third"))
	if keyspace := s.Primary.Info(t.Context(), "keyspace").Val(); !strings.Contains(keyspace, "db3:keys=1") || strings.Contains(keyspace, "db0") {
		t.Errorf("a write to database 3 left %q", keyspace)
	}
}

func TestAServerThatBecomesAReplicaSaysSo(t *testing.T) {
	t.Parallel()
	server, successor := testrig.StartRedis(t), testrig.StartRedis(t)
	db := open(t, server.URL())
	must(t, set(t, db, "before"))
	must(t, server.Do(t.Context(), "REPLICAOF", "127.0.0.1", strings.TrimPrefix(successor.Address, "127.0.0.1:")).Err())
	must(t, server.ClientKillByFilter(t.Context(), "TYPE", "normal").Err()) // as a sentinel does
	wantError(t, "after the failover", set(t, db, "after"), "is a replica; name its primary")
	must(t, server.Do(t.Context(), "REPLICAOF", "NO", "ONE").Err())
	must(t, set(t, db, "again"))
}

func TestAServerWithoutHelloIsAskedByInfo(t *testing.T) {
	t.Parallel()
	server := testrig.StartRedis(t, "--rename-command", "HELLO", "")
	awaitWrite(t, open(t, "redis://"+server.Address), server, "old")
}

// A machine that holds the primary and a sentinel vanishes from the network.
func TestAFailoverIsFollowedOverTLSWhileASentinelHangs(t *testing.T) {
	t.Parallel()
	s := testrig.StartRedisSentinels(t, true)
	before, _, _ := strings.Cut(s.URL, "&tls-ca=")
	wantError(t, "without tls-ca", set(t, open(t, before), ""), "certificate")

	hung := testrig.NewProxy(t, "redis://"+s.Sentinels[0].Address)
	url := strings.Replace(s.URL, s.Sentinels[0].Address, strings.TrimPrefix(hung.URL, "redis://"), 1)
	db := open(t, url)
	var log testrig.Log
	db.Logger = slog.New(slog.NewTextHandler(&log, nil))
	awaitWrite(t, db, s.Primary, "before")
	hung.Hang()
	s.Primary.Kill()
	awaitWrite(t, db, s.Replica, "after")
	if lines := log.Count("primary=" + s.Replica.Address + " left=" + s.Primary.Address); lines != 1 {
		t.Errorf("the failover was logged %d times", lines)
	}
	awaitWrite(t, open(t, url), s.Replica, "a newcomer")
	for _, server := range append(s.Sentinels, s.Replica) {
		if refused := server.Refusals(t); len(refused) > 0 {
			t.Errorf("%s refused %q", server.Address, refused)
		}
	}

	for _, sentinel := range s.Sentinels {
		sentinel.Kill()
	}
	time.Sleep(1500 * time.Millisecond) // long enough to ask them again
	must(t, set(t, db, "without sentinels"))
}

func TestOneSentinelCannotOutvoteTwo(t *testing.T) {
	t.Parallel()
	s, stale := testrig.StartRedisSentinels(t, false), testrig.StartRedis(t)
	must(t, s.Sentinels[0].Do(t.Context(), "SENTINEL", "REMOVE", "prizes").Err())
	must(t, s.Sentinels[0].Do(t.Context(), "SENTINEL", "MONITOR", "prizes", "127.0.0.1", strings.TrimPrefix(stale.Address, "127.0.0.1:"), 2).Err())
	for range 20 { // they answer in any order
		must(t, set(t, open(t, s.URL), ""))
	}
	if stale.Exists(t.Context(), key).Val() != 0 {
		t.Error("a write went to the primary that only one sentinel names")
	}
}

func TestTheManualGivesTheRulesThatTestsRunUnder(t *testing.T) {
	manual, err := os.ReadFile("../../docs/on-call/deployment.md")
	must(t, err)
	for _, rules := range []string{testrig.RedisRules, testrig.SentinelRules} {
		if !strings.Contains(string(manual), "user redrain on >PASSWORD "+rules+"\n") {
			t.Errorf("the manual lacks %q", rules)
		}
	}
}
