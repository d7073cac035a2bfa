package testrig

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	primaries = 3
	slots     = 16384
)

// RedisCluster is real servers. Replicas[i], if there are any, follows Primaries[i].
type RedisCluster struct{ Primaries, Replicas []*Redis }

// StartRedisCluster starts three primaries with a replica each, for one test.
// A replica takes over a few seconds after its primary is killed.
func StartRedisCluster(t testing.TB) RedisCluster {
	t.Helper()
	Needs(t, "Redis")
	cluster, err := startCluster(true)
	t.Cleanup(cluster.stop)
	requireRedis(t, err)
	return cluster
}

// URL names all primaries.
func (c RedisCluster) URL() string {
	var hosts []string
	for _, server := range c.Primaries {
		hosts = append(hosts, server.Address)
	}
	return "redis://" + strings.Join(hosts, ",")
}

func (c RedisCluster) all() []*Redis { return slices.Concat(c.Primaries, c.Replicas) }

func (c RedisCluster) stop() {
	for _, server := range c.all() {
		server.stop()
	}
}

func startCluster(replicas bool) (c RedisCluster, err error) {
	timeout := "60000" // so that a busy machine is not taken for a failure
	if replicas {
		timeout = "1500"
	}
	add := func(to *[]*Redis) error {
		server, err := startRedis("--cluster-enabled", "yes", "--cluster-node-timeout", timeout,
			"--repl-diskless-sync-delay", "0", "--cluster-replica-validity-factor", "0")
		*to = append(*to, server)
		return err
	}
	for range primaries {
		if err = add(&c.Primaries); err == nil && replicas {
			err = add(&c.Replicas)
		}
		if err != nil {
			return c, err
		}
	}
	if err := c.assemble(context.Background()); err != nil {
		return c, err
	}
	return c, c.awaitReady(context.Background())
}

func (c RedisCluster) assemble(ctx context.Context) (err error) {
	for i, server := range c.Primaries {
		err = errors.Join(err, server.Do(ctx, "CLUSTER", "SET-CONFIG-EPOCH", i+1).Err(),
			server.Do(ctx, "CLUSTER", "ADDSLOTSRANGE", i*slots/primaries, (i+1)*slots/primaries-1).Err())
	}
	for i, server := range c.all() {
		for _, other := range c.all()[:i] {
			err = errors.Join(err, server.Do(ctx, "CLUSTER", "MEET", "127.0.0.1", other.port, other.busPort).Err())
		}
	}
	for i, replica := range c.Replicas {
		primary := c.Primaries[i].ClusterMyID(ctx).Val()
		err = errors.Join(err, replica.Await(func() error { return replica.ClusterReplicate(ctx, primary).Err() }))
	}
	return err
}

func (c RedisCluster) awaitReady(ctx context.Context) (err error) {
	for i, server := range c.all() {
		err = errors.Join(err, server.Await(func() error {
			if !strings.Contains(server.ClusterInfo(ctx).Val(), "cluster_state:ok") ||
				strings.Count(server.ClusterNodes(ctx).Val(), "slave") != len(c.Replicas) ||
				i >= primaries && !strings.Contains(server.Info(ctx, "replication").Val(), "master_link_status:up") {
				return errors.New("the cluster has not formed")
			}
			return nil
		}))
	}
	return err
}

// sharedRedis serves all tests of one package. Ledgers keep their keys apart by themselves.
var sharedRedis sharedCluster

type sharedCluster struct {
	once    sync.Once
	cluster RedisCluster
	err     error
}

// RedisClusterURL returns the address of the package's cluster of three primaries.
func RedisClusterURL(t testing.TB) string {
	t.Helper()
	Needs(t, "Redis")
	s := &sharedRedis
	s.once.Do(func() { s.cluster, s.err = startCluster(false) })
	requireRedis(t, s.err)
	return s.cluster.URL()
}

func (s *sharedCluster) stop() { s.cluster.stop() }
