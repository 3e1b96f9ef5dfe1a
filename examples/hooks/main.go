// Hooks is a shop whose orders pass through TypeScript plugins, inside one transaction.
// With -types it prints the plugins' declaration file.
package main

//go:generate sh -c "go run . -types > plugins/host.d.ts"

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/gonode/gonode"
)

//go:embed plugins
var plugins embed.FS

// An Order is what plugins check and change.
type Order struct {
	Item  string `json:"item"`
	Count int    `json:"count"`
	Cents int    `json:"cents"`
}

type customerKey struct{}

var shopModule = gonode.Exports{
	"customer": gonode.Async(func(ctx context.Context) string {
		name, _ := ctx.Value(customerKey{}).(string)
		return name
	}),
}

// A Shop gives each plugin a runtime of its own, so that none can harm another.
type Shop struct {
	store Store
	hooks []*gonode.Pool
}

func (s *Shop) loadPlugins(ctx context.Context) error {
	config := gonode.Config{
		Source:  plugins,
		Modules: map[string]gonode.HostModule{"shop": shopModule},
		Limits:  gonode.Limits{Memory: 32 << 20},
		Logger:  slog.Default(),
	}
	names, err := fs.Glob(plugins, "plugins/*.mts")
	if err != nil {
		return err
	}
	for _, name := range names {
		// A pool of one replaces its runtime if that ends.
		hook, err := gonode.NewPool(ctx, config, "./"+name, 1)
		if err != nil {
			return err
		}
		s.hooks = append(s.hooks, hook)
	}
	return nil
}

// Place runs every hook, and commits only if all agree.
func (s *Shop) Place(ctx context.Context, customer string, order *Order) error {
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, customerKey{}, customer), time.Minute)
	defer cancel()
	return s.store.Transact(func(tx *Tx) error {
		for _, hook := range s.hooks {
			if err := hook.Call(ctx, "beforeOrder", nil, gonode.Ref(order), gonode.Ref(tx)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Close stops the plugins.
func (s *Shop) Close() (err error) {
	for _, hook := range s.hooks {
		err = errors.Join(err, hook.Close())
	}
	return err
}

func printTypes(to io.Writer) error {
	rt, err := gonode.New(gonode.Config{Modules: map[string]gonode.HostModule{"shop": shopModule}})
	if err != nil {
		return err
	}
	_, err = io.WriteString(to, rt.Declarations(gonode.Ref(new(Order)), gonode.Ref(new(Tx))))
	return errors.Join(err, rt.Close())
}

func trade(to io.Writer) (err error) {
	ctx := context.Background()
	shop := &Shop{store: Store{rows: map[string]int{"stock/pear": 12}}}
	defer func() { err = errors.Join(err, shop.Close()) }()
	if err := shop.loadPlugins(ctx); err != nil {
		return err
	}
	for _, count := range []int{10, 5} {
		order := Order{Item: "pear", Count: count, Cents: 100 * count}
		refusal := shop.Place(ctx, "ada", &order)
		fmt.Fprintln(to, order, refusal, shop.store.rows)
	}
	return nil
}

func main() {
	types := flag.Bool("types", false, "print the declarations for plugins")
	flag.Parse()
	run := trade
	if *types {
		run = printTypes
	}
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
