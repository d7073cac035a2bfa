// Package redisdb reaches Redis or Valkey: as one server, as a cluster, or through sentinels.
// It sends no command of the ACL category @dangerous.
//
// The client follows MOVED and ASK, and sends a command again when its reply
// is lost. So whoever uses it must write only what is safe to write twice.
package redisdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

const (
	timeout = 2 * time.Second
	// routeLifetime bounds how long commands go to the old primary after a failover.
	routeLifetime = time.Second
)

// The library would write its own lines to standard error; callers report its errors.
var disableLogging = sync.OnceFunc(logging.Disable)

// DB connects at first use, so that a node can start while Redis is down.
type DB struct {
	*target
	// Logger, if set before the first use, is told when sentinels name another primary.
	Logger *slog.Logger

	mu     sync.Mutex
	client redis.UniversalClient
	// unfollow is nil unless sentinels are being followed.
	unfollow func()
}

// Open takes redis://[user:password@]host:6379[/number], or rediss:// for TLS. Further hosts of a
// cluster may follow the first, after commas. With +sentinel after the scheme the hosts are
// sentinels, and the path is /name[/number]. No error quotes the address, which may hold a password.
func Open(address string) (*DB, error) {
	disableLogging()
	t, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	return &DB{target: t}, nil
}

// Client returns a client for one server or for a cluster, whichever it finds. Ask for it
// anew for each job: when sentinels name another primary, the old one's client is closed.
func (db *DB) Client(ctx context.Context) (_ redis.Cmdable, err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.client == nil && db.name != "" {
		err = db.connectThroughSentinels(ctx)
	}
	for i := 0; db.client == nil && db.name == "" && i < len(db.seeds); i++ {
		db.client, err = db.detect(ctx, db.seeds[i])
	}
	if err != nil {
		return nil, fmt.Errorf("connect to Redis: %w", err)
	}
	return db.client, nil
}

func (db *DB) detect(ctx context.Context, seed *redis.Options) (redis.UniversalClient, error) {
	found, err := probe(ctx, *seed)
	switch {
	case redis.IsAuthError(err):
		return nil, fmt.Errorf("%w; check the user and password in the URL, or, if it is a sentinel, write %s", err, sentinelForm)
	case err != nil:
		return nil, err
	case found == sentinel:
		return nil, fmt.Errorf("%s is a sentinel; write the URL as %s", seed.Addr, sentinelForm)
	case found == clusterNode:
		return db.clusterClient(seed), nil
	case len(db.seeds) > 1:
		return nil, errors.New("the URL names several hosts, but they are no cluster; name only the primary, or its sentinels as " + sentinelForm)
	}
	refusal := fmt.Errorf("%s is a replica; name its primary, or, to follow failovers, its sentinels as %s", seed.Addr, sentinelForm)
	if found == replica {
		return nil, refusal
	}
	return primaryClient(*seed, refusal), nil
}

// primaryClient checks each new connection, since a failover may have made the server a replica.
func primaryClient(options redis.Options, refusal error) *redis.Client {
	options.OnConnect = func(ctx context.Context, conn *redis.Conn) error {
		if found, err := identify(ctx, conn, options.Protocol); err != nil || found != replica {
			return err
		}
		return refusal
	}
	return redis.NewClient(&options)
}

func (db *DB) clusterClient(seed *redis.Options) *redis.ClusterClient {
	cluster := &redis.ClusterOptions{
		Username: seed.Username, Password: seed.Password, TLSConfig: seed.TLSConfig, PoolSize: seed.PoolSize,
		Protocol: seed.Protocol, ClientName: seed.ClientName, MaxRetries: seed.MaxRetries,
		DialTimeout: seed.DialTimeout, ReadTimeout: seed.ReadTimeout, WriteTimeout: seed.WriteTimeout, ContextTimeoutEnabled: true, DialerRetries: 1,
		ClusterStateReloadInterval: routeLifetime, MaintNotificationsConfig: seed.MaintNotificationsConfig,
	}
	for _, seed := range db.seeds {
		cluster.Addrs = append(cluster.Addrs, seed.Addr)
	}
	return redis.NewClusterClient(cluster)
}

// Close disconnects.
func (db *DB) Close() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.unfollow != nil {
		db.unfollow()
	}
	if db.client == nil {
		return nil
	}
	return db.client.Close()
}

// role is what a server is.
type role string

const (
	primary     role = "a primary"
	replica     role = "a replica"
	clusterNode role = "a node of a cluster"
	sentinel    role = "a sentinel"
)

// probe connects only to ask a server for its role.
func probe(ctx context.Context, options redis.Options) (role, error) {
	options.DB = 0 // a sentinel would refuse SELECT before it could say what it is
	client := redis.NewClient(&options)
	defer client.Close() //nolint:errcheck // it has written nothing
	conn := client.Conn()
	defer conn.Close() //nolint:errcheck // as above
	found, err := identify(ctx, conn, options.Protocol)
	if err != nil {
		return "", fmt.Errorf("%s: %w", options.Addr, err)
	}
	return found, nil
}

// identify asks by HELLO, which no ACL can forbid. INFO and ROLE are in @dangerous,
// so INFO is only for the servers and proxies that lack HELLO.
func identify(ctx context.Context, conn *redis.Conn, protocol int) (role, error) {
	hello, err := conn.Hello(ctx, cmp.Or(protocol, 3), "", "", "").Result()
	if _, refused := errors.AsType[redis.Error](err); refused && !redis.IsAuthError(err) {
		info, err := conn.Info(ctx, "cluster").Result()
		if strings.Contains(info, "cluster_enabled:1") {
			return clusterNode, nil
		}
		return primary, err
	}
	switch {
	case hello["mode"] == "sentinel":
		return sentinel, nil
	case hello["mode"] == "cluster":
		return clusterNode, nil
	case hello["role"] == "replica":
		return replica, nil
	}
	return primary, err
}
