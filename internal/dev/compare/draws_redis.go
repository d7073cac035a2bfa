package main

import (
	"bufio"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// The rivals keep a key, a try, the stock and an award. They check no token,
// position, pause or quota, open no order, and speak no HTTP.

// drawScript takes the keys draw, tries, stock and awards, and the arguments player, POI and roll.
const drawScript = `
local first = redis.call('GET', KEYS[1])
if first then return tonumber(first) end
if redis.call('HSETNX', KEYS[2], ARGV[2], 1) == 0 then return redis.error_reply('already tried') end
local won = 0
if ARGV[3] == 'true' and tonumber(redis.call('GET', KEYS[3])) > 0 then
  redis.call('DECR', KEYS[3])
  redis.call('XADD', KEYS[4], '*', 'player', ARGV[1], 'poi', ARGV[2], 'prize', 'card', 'draw', KEYS[1])
  won = 1
end
redis.call('SET', KEYS[1], won)
return won`

func drawRedis(l *lab, load drawLoad) (*drawer, error) {
	s, err := l.startRedis("--appendonly", "yes", "--appendfsync", "always")
	if err != nil {
		return nil, err
	}
	db := redis.NewClient(&redis.Options{Addr: s.address, Protocol: 2})
	script, err := db.ScriptLoad(l.ctx, drawScript).Result()
	wins := new(atomic.Int64)
	request := func(buffer []byte, n int) []byte {
		d := nthDraw(n)
		return appendRedis(buffer, "EVALSHA", script, "4", "draw:"+d.player+":"+d.key, "tries:rain:"+d.player, "stock:card", "awards",
			d.player, d.poi, strconv.FormatBool(load.wins(n)))
	}
	read := func(r *bufio.Reader) error {
		if reply, _ := r.Peek(2); string(reply) == ":1" { // skipRedis meets any error again
			wins.Add(1)
		}
		return skipRedis(r)
	}
	return &drawer{wireSide("Redis's Lua script", s, request, read), wins, func() (int64, error) {
		awards, awardsErr := db.XLen(l.ctx, "awards").Result()
		left, leftErr := db.Get(l.ctx, "stock:card").Int64()
		return awards, errors.Join(awardsErr, leftErr, checkStock(awards, left), db.Close())
	}}, errors.Join(err, db.Set(l.ctx, "stock:card", drawStock, 0).Err())
}

func checkStock(awards, left int64) error {
	if awards+left != drawStock {
		return fmt.Errorf("%d awards have taken %d from the stock", awards, drawStock-left)
	}
	return nil
}
