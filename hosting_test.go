package gonode_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/dop251/goja_nodejs/console"

	"github.com/gonode/gonode"
)

type userKey struct{}

func TestContextReachesHostFunctions(t *testing.T) {
	who := func(ctx context.Context) string {
		_, hasDeadline := ctx.Deadline()
		return fmt.Sprint(ctx.Value(userKey{}), " ", hasDeadline)
	}
	mod := load(t, `import { who, whoAsync } from "host"; import { AsyncLocalStorage } from "node:async_hooks";
		export async function ask() {
			await new Promise((resolve) => setTimeout(resolve, 1));
			return new AsyncLocalStorage().run(1, async () => await whoAsync() + " " + who());
		}
		export default async (req, res) => res.end(await ask());`, gonode.Exports{"who": who, "whoAsync": gonode.Async(who)})
	handler, err := mod.Handler(t.Context(), "default")
	check(t, err)
	var callers sync.WaitGroup
	for user := range 8 {
		callers.Go(func() {
			ctx, cancel := context.WithTimeout(context.WithValue(t.Context(), userKey{}, user), time.Hour)
			defer cancel()
			var called string
			err := mod.Call(ctx, "ask", &called)
			response := httptest.NewRecorder()
			handler.ServeHTTP(response, httptest.NewRequestWithContext(ctx, "GET", "/", nil))
			if want := fmt.Sprint(user, " true ", user, " true"); err != nil || called != want || response.Body.String() != want {
				t.Errorf("user %d got %q and %q, %v", user, called, response.Body, err)
			}
		})
	}
	callers.Wait()
}

func TestHostFunctionIsCancelledOnlyWithAnUnansweredCall(t *testing.T) {
	contexts := make(chan context.Context, 1)
	mod := load(t, `import { note } from "host"; export const answers = () => note(), hangs = () => new Promise(() => note());`,
		gonode.Exports{"note": func(ctx context.Context) { contexts <- ctx }})
	ctx, cancel := context.WithCancel(t.Context())
	check(t, mod.Call(ctx, "answers", nil))
	answered := <-contexts
	go func() { _ = mod.Call(ctx, "hangs", nil) }()
	unanswered := <-contexts
	cancel()
	<-unanswered.Done()
	check(t, answered.Err())
}

type account struct {
	Owner struct {
		Name string `json:"name"`
	} `json:"owner"`
	Tags    []string `json:"tags"`
	balance int
}

func (a *account) AddCents(cents int) int {
	a.balance += cents
	return a.balance
}

type sealed struct{ text string }

type explosive struct{}

func (explosive) MarshalJSON() ([]byte, error) { panic("bang") }

func TestPointersComeBackAsThemselves(t *testing.T) {
	mod := load(t, `export const same = (x) => x;
		export function change(account) {
			account.owner.name = "Ada";
			account.tags = [...account.tags, "new"];
			account.addCents(5);
			return account;
		}
		export const push = (account) => account.tags.push("lost");`, nil)
	sent, hidden := &account{Tags: []string{"old"}}, &sealed{"kept"}
	var back *account
	var hiddenBack *sealed
	check(t, mod.Call(t.Context(), "change", &back, gonode.Ref(sent)))
	check(t, mod.Call(t.Context(), "same", &hiddenBack, hidden))
	if back != sent || hiddenBack != hidden || fmt.Sprint(*sent) != "{{Ada} [old new] 5}" {
		t.Errorf("got %v and %v", back, hiddenBack)
	}
	for name, err := range map[string]error{
		"a push to a copy":    mod.Call(t.Context(), "push", nil, gonode.Ref(sent)),
		"a forged pointer":    mod.Call(t.Context(), "same", &hiddenBack, struct{}{}),
		"another pointer":     mod.Call(t.Context(), "same", &back, hidden),
		"a panic in a method": mod.Call(t.Context(), "same", nil, explosive{}),
	} {
		if err == nil {
			t.Errorf("%s is no error", name)
		}
	}
	expectCall(t, mod, "same", 1, 1)
}

func TestReferencesKeepTheirIdentityAndShowTheirValues(t *testing.T) {
	type link struct {
		Name string `json:"name"`
		Next *link  `json:"next"`
	}
	mod := load(t, `import { inspect } from "node:util";
		export function describe(first) {
			const next = first.next, same = next === first.next;
			first.next = { name: "c" };
			return [same, next === first.next, inspect(first)].join();
		}`, nil)
	expectCall(t, mod, "describe", "true,false,{ name: 'a', next: { name: 'c', next: null } }", gonode.Ref(&link{"a", &link{Name: "b"}}))
}

func TestAModuleThatCannotBeBuiltIsAnError(t *testing.T) {
	for _, config := range []gonode.Config{{Modules: map[string]gonode.HostModule{"shop": nil}}, {Mounts: map[string]fs.FS{"shop": nil}}} {
		if _, err := gonode.New(config); err == nil || !strings.Contains(err.Error(), `"shop" is nil`) {
			t.Errorf("got %v", err)
		}
	}
	broken := gonode.PerRuntime(func(*gonode.Runtime) gonode.Exports { panic("no database") })
	rt := start(t, gonode.Config{Modules: map[string]gonode.HostModule{"shop": broken}})
	var message string
	if err := rt.Eval(t.Context(), `import("shop").catch((err) => err.message)`, &message); err != nil || !strings.Contains(message, "no database") {
		t.Errorf("got %q, %v", message, err)
	}
}

func TestTheWorkingDirectoryCanBeInAMount(t *testing.T) {
	config := gonode.Config{Mounts: map[string]fs.FS{"/public": fstest.MapFS{"a.txt": {}}}}
	_, mod := loadWith(t, config, `import { globSync } from "node:fs";
		export const list = () => (process.chdir("/public"), globSync("*.txt"))`, nil)
	expectCall(t, mod, "list", []string{"a.txt"})
}

func TestDecodingKeepsWhatItCannotSee(t *testing.T) {
	got := struct {
		Account *account
		Order   order
	}{&account{balance: 7}, order{Secret: "kept", Note: "dropped"}}
	check(t, start(t, gonode.Config{}).Eval(t.Context(), "({ account: { tags: ['a'] }, order: { note: null } })", &got))
	if got.Account.balance != 7 || len(got.Account.Tags) != 1 || got.Order.Secret != "kept" || got.Order.Note != "" {
		t.Errorf("got %+v", got)
	}
}

func TestNumbersURLsAndHeadersCross(t *testing.T) {
	mod := load(t, `export const double = (n) => n + n, link = () => new URL("http://a/b"), headers = () => new Headers({ "x-a": "1" })`, nil)
	expectCall(t, mod, "double", json.Number("3"), json.Number("1.5"))
	expectCall(t, mod, "double", json.Number("18014398509481986"), json.Number("9007199254740993"))
	expectCall[any](t, mod, "link", "http://a/b")
	expectCall(t, mod, "link", &url.URL{Scheme: "http", Host: "a", Path: "/b"})
	expectCall(t, mod, "headers", http.Header{"X-A": {"1"}})
	expectCall[any](t, mod, "headers", map[string]any{"x-a": "1"})
}

func TestHostModulesReplaceBuiltInsAndAreMadeForEachRuntime(t *testing.T) {
	made := 0
	config := gonode.Config{Cache: new(gonode.Cache), Modules: map[string]gonode.HostModule{
		"node:os": gonode.PerRuntime(func(*gonode.Runtime) gonode.Exports {
			made++
			return gonode.Exports{"id": made}
		}),
		"old-console": gonode.Loader(console.Require),
	}}
	for want := 1; want <= 2; want++ {
		_, mod := loadWith(t, config, `import { id } from "os"; import { log } from "old-console"; export default () => log && id`, nil)
		expectCall(t, mod, "default", want)
	}
}

func TestMountsAreReadOnlyFiles(t *testing.T) {
	config := gonode.Config{Mounts: map[string]fs.FS{"/public": fstest.MapFS{"css/a.css": {Data: []byte("body {}")}}}}
	_, mod := loadWith(t, config, `import fs from "node:fs"; import { text } from "node:stream/consumers";
		const refusal = (f) => { try { f() } catch (error) { return error.code } };
		export default async () => [
			await fs.promises.readFile("public/css/a.css", "utf8"), await text(fs.createReadStream("/public/css/a.css", { start: 5 })),
			fs.statSync("/public/css/a.css").size, fs.existsSync("/public/css"), fs.readdirSync("/public", { recursive: true }),
			fs.realpathSync("/public/css/../css"), refusal(() => fs.readFileSync("/public/none")),
			refusal(() => fs.writeFileSync("/public/new", "")), refusal(() => fs.unlinkSync("/public/css/a.css")),
			refusal(() => fs.readFileSync("/public/../dev/null")),
		].join("|");`, nil)
	expectCall(t, mod, "default", "body {}|{}|7|true|css,css/a.css|/public/css|ENOENT|EROFS|EROFS|ERR_ACCESS_DENIED")
}

func TestReloadFailsNoCall(t *testing.T) {
	files := fstest.MapFS{}
	save := func(text string) { files["app.mjs"] = &fstest.MapFile{Data: []byte(text)} }
	save("export const version = () => new Promise((resolve) => setTimeout(resolve, 1, 1))")
	pool, err := gonode.NewPool(t.Context(), gonode.Config{Source: files}, "./app.mjs", 2)
	check(t, err)
	defer pool.Close()

	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for version := 0; version != 2; {
				if err := pool.Call(t.Context(), "version", &version); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	check(t, pool.Reload(t.Context()))
	save("not JavaScript")
	if pool.Reload(t.Context()) == nil {
		t.Error("a broken module was loaded")
	}
	save("export const version = () => 2")
	check(t, pool.Reload(t.Context()))
	callers.Wait()
	check(t, pool.Shutdown(t.Context()))
}

func TestReplacementsRunTheCodeFromBeforeAFailedReload(t *testing.T) {
	files := fstest.MapFS{}
	save := func(name, text string) { files[name] = &fstest.MapFile{Data: []byte(text)} }
	save("app.mjs", `export const exit = () => process.exit(1), version = async () => (await import("./late.mjs")).default`)
	save("late.mjs", "export default 1")
	pool, err := gonode.NewPool(t.Context(), gonode.Config{Source: files, OnExit: func(error) {}}, "./app.mjs", 1)
	check(t, err)
	defer pool.Close()
	check(t, pool.Call(t.Context(), "version", nil))

	save("app.mjs", "not JavaScript")
	save("late.mjs", "export default 2")
	if pool.Reload(t.Context()) == nil || pool.Call(t.Context(), "exit", nil) == nil {
		t.Fatal("the reload and the exit should both be errors")
	}
	var version int
	if err := pool.Call(t.Context(), "version", &version); err != nil || version != 1 {
		t.Errorf("the replacement has version %d, %v", version, err)
	}
}

func TestShutdownFinishesCallsAndUncaughtErrorsCanBeSurvived(t *testing.T) {
	events := make(chan string, 4)
	config := gonode.Config{OnUncaught: func(_ context.Context, err *gonode.Error) { events <- err.Message }}
	rt, mod := loadWith(t, config, `import { note } from "host";
		setInterval(() => {}, 1e6);
		process.on("exit", () => note("exit"));
		export function slow() {
			Promise.reject(new Error("stray"));
			return new Promise((resolve) => setTimeout(() => resolve(note("done")), 20));
		}`, gonode.Exports{"note": func(event string) { events <- event }})
	result := make(chan error)
	go func() { result <- mod.Call(t.Context(), "slow", nil) }()
	first := <-events
	check(t, errors.Join(rt.Shutdown(t.Context()), <-result))
	if got := first + " " + <-events + " " + <-events; got != "stray done exit" {
		t.Errorf("got %s", got)
	}
}

func TestBodyPastMaxBytesGivesA413(t *testing.T) {
	handler, err := load(t, `export default (req, res) => req.resume().on("end", () => res.end())`, nil).Handler(t.Context(), "default")
	check(t, err)
	response := httptest.NewRecorder()
	http.MaxBytesHandler(handler, 4).ServeHTTP(response, httptest.NewRequest("POST", "/", strings.NewReader("too long")))
	if response.Code != http.StatusRequestEntityTooLarge {
		t.Errorf("got %d", response.Code)
	}
}

func TestUpgradesPassThrough(t *testing.T) {
	address := serve(t, `import http from "node:http";
		export default http.createServer().on("upgrade", (req, socket) => {
			socket.write("HTTP/1.1 101 Switching Protocols\r\nUpgrade: echo\r\nConnection: Upgrade\r\n\r\n");
			socket.pipe(socket);
		});`, nil)
	client, err := net.Dial("tcp", strings.TrimPrefix(address, "http://"))
	check(t, err)
	defer client.Close()
	fmt.Fprint(client, "GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
	incoming := bufio.NewReader(client)
	response, err := http.ReadResponse(incoming, nil)
	check(t, err)
	defer response.Body.Close()
	fmt.Fprint(client, "ping")
	check(t, client.(*net.TCPConn).CloseWrite())
	if echo, err := io.ReadAll(incoming); response.StatusCode != http.StatusSwitchingProtocols || string(echo) != "ping" {
		t.Errorf("got %s and %q, %v", response.Status, echo, err)
	}
}

func TestDeclarationsFollowTheValuesThatCross(t *testing.T) {
	rt := start(t, gonode.Config{Modules: map[string]gonode.HostModule{
		"old": gonode.Loader(console.Require),
		"shop": gonode.Exports{
			"delete":  gonode.Async(func(context.Context, ...int) (*order, error) { return nil, nil }),
			"open":    func(*gonode.Function, http.Header) gonode.Reference[*account] { return gonode.Ref(new(account)) },
			"my-feed": func(io.Reader) <-chan bool { return nil },
		},
	}})
	got := rt.Declarations()
	for _, want := range []string{
		`declare module "old";`,
		"const _delete: (...arg1: Array<number>) => Promise<Host.order | null>;\n  export { _delete as delete };",
		`(arg1: import("node:stream").Readable) => AsyncIterable<boolean>;` + "\n" + `  export { _my_feed as "my-feed" };`,
		"(arg1: (...args: any[]) => unknown, arg2: Host.Header) => Host.accountRef;",
		"type Header = Record<string, Array<string>>;",
		"owner: { name: string; };\n    tags: Array<string>;\n    addCents(arg1: number): number;",
		"at: Date;\n    id: number;\n    serial: string;\n    note?: string;\n    scan: Uint8Array;\n    huge: bigint | null;",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in:\n%s", want, got)
		}
	}
}
