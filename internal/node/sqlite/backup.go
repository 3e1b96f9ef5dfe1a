package sqlite

import (
	"errors"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// backup copies some pages in each turn of the loop, since a connection belongs to one goroutine.
func (m *module) backup(c jsbind.Call) jsbind.Value {
	m.require(objects.IsObject(c.Argument(0)), "sourceDb", "an object")
	db := m.databases.Self(c.Argument(0))
	m.opened(db)
	destination, options := m.location(c.Argument(1)), m.optionsAt(c, 2)
	rate := option(options, "rate", 100, m.integer)
	source := option(options, "source", "main", m.text)
	progress := option(options, "progress", jsbind.Func{}, m.function)
	if option(options, "target", "main", m.text) != "main" {
		panic(m.Unsupported("a backup target other than main"))
	}
	return m.Async(func(outcome *jsbind.Deferred) {
		var backup *sqlite3.Backup
		conn := m.opened(db)
		conn.run(func() (err error) {
			backup, err = conn.BackupInit(source, conn.files.uri(destination, false))
			return err
		})
		conn.backups[backup] = true
		(&backupJob{conn, backup, rate, progress, outcome}).schedule(0)
	})
}

type backupJob struct {
	conn     *connection
	backup   *sqlite3.Backup
	rate     int
	progress jsbind.Func
	outcome  *jsbind.Deferred
}

// schedule takes a step after a pause, which is spent on the pool.
func (j *backupJob) schedule(pause time.Duration) {
	wait := func() error {
		time.Sleep(pause)
		return nil
	}
	j.conn.m.Submit(jsbind.Job{Work: wait}, func(_, _ jsbind.Value) {
		if thrown := j.conn.m.Try(j.step); thrown != nil {
			_ = j.finish() // The first error is the one to report.
			j.outcome.Reject(thrown)
		}
	})
}

func (j *backupJob) step() {
	m := j.conn.m
	if j.conn.Conn == nil {
		panic(m.invalidState("database is not open"))
	}
	done, err := j.backup.Step(j.rate)
	if errors.Is(err, sqlite3.BUSY) || errors.Is(err, sqlite3.LOCKED) {
		j.schedule(time.Millisecond)
		return
	}
	j.conn.check(err)
	total := m.Int(j.backup.PageCount())
	if done {
		j.conn.check(j.finish())
		j.outcome.Resolve(total)
		return
	}
	if j.progress.Valid() {
		status := objects.Fill(m.NewObject(), []string{"totalPages", "remainingPages"}, total, m.Int(j.backup.Remaining()))
		j.progress.Call(jsbind.Null, status)
	}
	j.schedule(0)
}

func (j *backupJob) finish() error {
	if !j.conn.backups[j.backup] {
		return nil
	}
	delete(j.conn.backups, j.backup)
	return j.backup.Close()
}
