package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/redrain/redrain/internal/sqldb"
)

var drawSchema = []string{
	"CREATE TABLE stock (prize VARBINARY(64) PRIMARY KEY, remaining BIGINT UNSIGNED NOT NULL)",
	"CREATE TABLE draws (player VARBINARY(128), draw_key VARBINARY(128), won BOOLEAN NOT NULL, PRIMARY KEY (player, draw_key))",
	"CREATE TABLE tries (player VARBINARY(128), task VARBINARY(64), poi VARBINARY(128), PRIMARY KEY (player, task, poi))",
	`CREATE TABLE awards (id BIGINT AUTO_INCREMENT PRIMARY KEY, player VARBINARY(128) NOT NULL, draw_key VARBINARY(128) NOT NULL,
		poi VARBINARY(128) NOT NULL, prize VARBINARY(64) NOT NULL, won_at DATETIME(3) NOT NULL)`,
	fmt.Sprintf("INSERT INTO stock VALUES ('card', %d)", drawStock),
}

// drawMariaDB is the same job as drawRedis's, and as durable by InnoDB's default.
func drawMariaDB(l *lab, load drawLoad) (*drawer, error) {
	s, url, err := l.startMariaDB()
	if err != nil {
		return nil, err
	}
	db, err := sqldb.OpenMySQL(url)
	for i := 0; err == nil && i < len(drawSchema); i++ {
		_, err = db.ExecContext(l.ctx, drawSchema[i])
	}
	wins := new(atomic.Int64)
	connect := func() (client, error) {
		own, err := sqldb.OpenMySQL(url)
		if err != nil {
			return nil, err
		}
		return &sqlClient{own, load, wins}, own.PingContext(l.ctx)
	}
	return &drawer{&side{name: "MariaDB's transaction", servers: []*server{s}, connect: connect}, wins, func() (int64, error) {
		var awards, left int64
		err := db.QueryRowContext(l.ctx, "SELECT (SELECT COUNT(*) FROM awards), remaining FROM stock").Scan(&awards, &left)
		return awards, errors.Join(err, checkStock(awards, left), db.Close())
	}}, err
}

type sqlClient struct {
	*sqldb.DB
	load drawLoad
	wins *atomic.Int64
}

func (c *sqlClient) ask(n int) error {
	tx, err := c.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	won := c.load.wins(n)
	if err := writeDraw(tx, nthDraw(n), won); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	if err = tx.Commit(); err == nil && won {
		c.wins.Add(1)
	}
	return err
}

// writeDraw leaves it to the keys and the unsigned stock to refuse a draw. The
// stock comes last, so that the row for which all wait is held the shortest.
func writeDraw(tx *sql.Tx, d draw, won bool) (err error) {
	exec := func(statement string, args ...any) {
		if err == nil {
			_, err = tx.Exec(statement, args...)
		}
	}
	exec("INSERT INTO draws VALUES (?, ?, ?)", d.player, d.key, won)
	exec("INSERT INTO tries VALUES (?, 'rain', ?)", d.player, d.poi)
	if won {
		exec("INSERT INTO awards VALUES (NULL, ?, ?, ?, 'card', NOW(3))", d.player, d.key, d.poi)
		exec("UPDATE stock SET remaining = remaining - 1 WHERE prize = 'card'")
	}
	return err
}
