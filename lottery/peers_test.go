package lottery_test

import (
	"testing"
	"time"
)

func TestNodesKeepTheirRedisThroughItsOutage(t *testing.T) {
	r, server := onOwnRedis(t)
	beat := func() {
		_, err := r.nodes[0].Join(t.Context(), "node0", "")
		r.must(err)
	}
	beat()
	r.must(server.ConfigSet(t.Context(), "min-replicas-to-write", "1").Err())
	r.wait(11 * time.Second)
	beat()
	r.redisURL = ""
	r.restart(1)
	_, err := r.nodes[1].Join(t.Context(), "node1", "")
	r.refused(err, "node0 runs with one")

	// Redis comes back empty, and a newcomer is there first.
	r.must(server.ConfigSet(t.Context(), "min-replicas-to-write", "0").Err())
	r.must(server.FlushAll(t.Context()).Err())
	r.redisURL = server.URL()
	r.restart(1)
	joined := make(chan error, 1)
	go func() {
		_, err := r.nodes[1].Join(t.Context(), "node1", "")
		joined <- err
	}()
	r.eventually("the newcomer has come", func() bool { return server.DBSize(t.Context()).Val() > 0 })
	beat()
	r.must(<-joined)
	r.tally(r.race(4, r.crowd), map[string]int{"card": 4})
}
