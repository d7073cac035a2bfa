// Package redisdb reaches Redis or Valkey, as one server or as a cluster.
//
// The client follows MOVED and ASK, and sends a command again when its reply
// is lost. So whoever uses it must write only what is safe to write twice.
package redisdb

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	timeout = 2 * time.Second
	// slotsLifetime bounds how long a dead primary's slots are sent to it after a failover.
	slotsLifetime = time.Second
)

// The library would write its own lines to standard error; callers report its errors.
var disableLogging = sync.OnceFunc(logging.Disable)

// DB connects at first use, so that a node can start while Redis is down.
type DB struct {
	seeds []*redis.Options

	mu     sync.Mutex
	client redis.UniversalClient
}

// Open takes redis://[user:password@]host:6379[/number], or rediss:// for TLS.
// Further hosts of a cluster may follow the first, after commas. No error quotes
// the address, which may hold a password.
func Open(address string) (*DB, error) {
	disableLogging()
	bad := errors.New("the Redis URL must look like redis://host:6379 or rediss://user:password@host:6379,host2:6379")
	scheme, rest, _ := strings.Cut(address, "://")
	account, rest := rest[:strings.LastIndexByte(rest, '@')+1], rest[strings.LastIndexByte(rest, '@')+1:]
	hosts, path := rest, ""
	if i := strings.IndexAny(rest, "/?"); i >= 0 {
		hosts, path = rest[:i], rest[i:]
	}
	db := &DB{}
	for host := range strings.SplitSeq(hosts, ",") {
		one := scheme + "://" + account + host + path
		options, err := redis.ParseURL(one)
		if err != nil || host == "" || options.Network != "tcp" {
			return nil, bad
		}
		options.DialTimeout, options.ReadTimeout, options.WriteTimeout, options.ContextTimeoutEnabled = timeout, timeout, timeout, true
		options.DialerRetries, options.MaintNotificationsConfig = 1, &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
		db.seeds = append(db.seeds, options)
	}
	return db, nil
}

// Client returns a client for one server or for a cluster, whichever it finds.
func (db *DB) Client(ctx context.Context) (_ redis.Cmdable, err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	for i := 0; db.client == nil && i < len(db.seeds); i++ {
		db.client, err = db.detect(ctx, db.seeds[i])
	}
	if err != nil {
		return nil, fmt.Errorf("connect to Redis: %w", err)
	}
	return db.client, nil
}

func (db *DB) detect(ctx context.Context, seed *redis.Options) (redis.UniversalClient, error) {
	options := *seed
	single := redis.NewClient(&options)
	info, err := single.Info(ctx, "cluster").Result()
	clustered := strings.Contains(info, "cluster_enabled:1")
	if err == nil && !clustered && len(db.seeds) > 1 {
		err = errors.New("the URL names several hosts, but they are no cluster")
	}
	if err == nil && !clustered {
		return single, nil
	}
	if err := errors.Join(err, single.Close()); err != nil {
		return nil, err
	}
	cluster := &redis.ClusterOptions{
		Username: seed.Username, Password: seed.Password, TLSConfig: seed.TLSConfig, PoolSize: seed.PoolSize,
		DialTimeout: timeout, ReadTimeout: timeout, WriteTimeout: timeout, ContextTimeoutEnabled: true, DialerRetries: 1,
		ClusterStateReloadInterval: slotsLifetime, MaintNotificationsConfig: seed.MaintNotificationsConfig,
	}
	for _, seed := range db.seeds {
		cluster.Addrs = append(cluster.Addrs, seed.Addr)
	}
	if seed.TLSConfig != nil {
		cluster.TLSConfig = seed.TLSConfig.Clone()
		cluster.TLSConfig.ServerName = "" // each node has its own
	}
	return redis.NewClusterClient(cluster), nil
}

// Close disconnects.
func (db *DB) Close() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.client == nil {
		return nil
	}
	return db.client.Close()
}
