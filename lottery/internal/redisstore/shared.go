package redisstore

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/internal/limit"
)

const (
	// renewEvery leaves a collector that reads once a second within two of the ledger.
	renewEvery = 500 * time.Millisecond
	// copyLifetime turns a copy that nobody can renew into an error, instead of serving it stale.
	copyLifetime = 3 * time.Second
	copyPoll     = 25 * time.Millisecond
)

// Shared returns a value that many nodes ask for, while only one of them reads
// it from its source in each half second. The copy is always overwritten whole,
// so it mends itself after Redis has lost it or gone back to an old one.
func Shared[T any](ctx context.Context, s *Store, name string, read func() (T, error)) (value T, err error) {
	for range copyLifetime / copyPoll {
		var elected *redis.BoolCmd
		var stored *redis.StringCmd
		err := s.pipeline(ctx, func(pipe redis.Pipeliner) {
			elected, stored = pipe.SetNX(ctx, s.key("turn:"+name), "", renewEvery), pipe.Get(ctx, s.key("copy:"+name))
		})
		switch {
		case err != nil:
			return value, err
		case elected.Val():
			return renew(ctx, s, name, read)
		case stored.Val() != "":
			return unpack[T](stored.Val())
		}
		if err := limit.Sleep(ctx, copyPoll); err != nil { // another node is making the first copy
			return value, err
		}
	}
	return value, errors.New("no node has been able to copy " + name + " to Redis")
}

func unpack[T any](packed string) (value T, err error) {
	err = gob.NewDecoder(s2.NewReader(bytes.NewBufferString(packed))).Decode(&value)
	return value, err
}

func renew[T any](ctx context.Context, s *Store, name string, read func() (T, error)) (T, error) {
	value, err := read()
	if err != nil {
		return value, err
	}
	var packed bytes.Buffer
	packer := s2.NewWriter(&packed, s2.WriterConcurrency(1))
	if err := errors.Join(gob.NewEncoder(packer).Encode(value), packer.Close()); err != nil {
		return value, err
	}
	return value, s.pipeline(ctx, func(pipe redis.Pipeliner) { pipe.Set(ctx, s.key("copy:"+name), packed.Bytes(), copyLifetime) })
}
