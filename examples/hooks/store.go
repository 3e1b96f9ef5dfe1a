package main

import (
	"errors"
	"fmt"
	"maps"
	"sync"
)

// A Store is a database in memory. It stands where a real host would have a *sql.DB.
type Store struct {
	lock sync.Mutex
	rows map[string]int
}

// A Tx is a transaction. Plugins can call all of its exported methods, so those that end it are not.
type Tx struct {
	rows map[string]int
	over bool
	lock sync.Mutex
}

var errOver = errors.New("the transaction is over")

// Transact keeps the changes that work makes, unless it fails.
func (s *Store) Transact(work func(*Tx) error) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	tx := &Tx{rows: maps.Clone(s.rows)}
	err := work(tx)

	tx.lock.Lock()
	defer tx.lock.Unlock()
	tx.over = true
	if err == nil {
		s.rows = tx.rows
	}
	return err
}

// Add changes a row, which may not fall below zero, and returns its new value.
func (tx *Tx) Add(key string, change int) (int, error) {
	tx.lock.Lock()
	defer tx.lock.Unlock()
	switch {
	case tx.over:
		return 0, errOver
	case tx.rows[key]+change < 0:
		return 0, fmt.Errorf("%s is only %d", key, tx.rows[key])
	}
	tx.rows[key] += change
	return tx.rows[key], nil
}
