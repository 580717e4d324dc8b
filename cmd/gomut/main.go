// Command gomut is a mutation tester for Go.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/gomut/gomut/internal/cli/config"
	"github.com/gomut/gomut/internal/cli/self"
	"github.com/gomut/gomut/internal/gotool/gocmd"
	"github.com/gomut/gomut/internal/report"
	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/result/fault"
	"github.com/gomut/gomut/internal/sys/cores"
)

const description = `gomut plants small faults (mutants) in Go code, and shows which ones the tests miss.

Examples:

  gomut run                          judge the mutants of ./...
  gomut run --diff origin/main       only those on changed lines
  gomut run ./cart -- -race -short   one package, with flags for go test
  gomut suggest --write              add tests for what the run has found
  gomut watch --func Cart.Total      judge one function after each save
  gomut show ID                      one mutant in full
  gomut report --report html         the last run as a page`

// grammar describes the command line to kong, the parser. Each command is a struct whose fields are its flags and whose Run
// method carries it out. gomut.toml can set any flag that is not tagged `config:"-"`.
type grammar struct {
	Dir kong.ChangeDirFlag `short:"C" placeholder:"DIR" config:"-" help:"Change to DIR first."`

	Run       runCmd       `cmd:"" help:"Judge the mutants."`
	Suggest   suggestCmd   `cmd:"" help:"Find tests that kill the last run's undetected mutants, and print them as a patch."`
	Watch     watchCmd     `cmd:"" help:"Judge again after each save, and say what has changed."`
	Try       tryCmd       `cmd:"" help:"Say whether the tests would catch a change of your own, given as a patch."`
	Audit     auditCmd     `cmd:"" help:"Judge the tests: which check nothing, which overlap, and which keep every kill."`
	List      listCmd      `cmd:"" help:"Print the mutants, and run no test."`
	Show      showCmd      `cmd:"" help:"Show one mutant: diff, verdict, tests and failure output."`
	Report    reportCmd    `cmd:"" help:"Write reports from the last run."`
	Merge     mergeCmd     `cmd:"" help:"Join the JSON reports of shards."`
	Baseline  baselineCmd  `cmd:"" help:"Accept the last run's undetected mutants, in a file for --baseline."`
	Verify    verifyCmd    `cmd:"" help:"Judge a sample both ways, by schemata and by rebuilding, and list each disagreement."`
	Compare   compareCmd   `cmd:"" help:"Run gomut and other mutation tools on the same code."`
	EMI       emiCmd       `cmd:"" name:"emi" help:"Test the compiler with variants that the tests must not tell from the original."`
	LSP       lspCmd       `cmd:"" name:"lsp" help:"Show findings in an editor, as a language server."`
	MCP       mcpCmd       `cmd:"" name:"mcp" help:"Serve coding agents, by the Model Context Protocol."`
	Operators operatorsCmd `cmd:"" help:"List the kinds of mutant, each with an example."`
	Clean     cleanCmd     `cmd:"" help:"Empty the result store."`
	Version   versionCmd   `cmd:"" help:"Print which build of gomut this is."`

	Completion completionCmd `cmd:"" help:"Print the completion script for bash, zsh or fish."`
}

// An environment is what every command is run with.
type environment struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	dir            string
	testFlags      []string // what follows "--", or else the config file's

	// jsonErrors is where an error is also written as JSON, so that a script which asked for JSON gets JSON even on failure. A
	// command sets it at its start, and clears it before writing its real output, so that only one JSON document is printed.
	jsonErrors io.Writer
}

func main() {
	self.Serve()
	os.Exit(execute(os.Args[1:]))
}

// execute runs the command that args name, and returns the exit code.
func execute(args []string) int {
	defer cores.Tune()()
	// A second signal is caught like the first, and does not end gomut at once: stopping takes a moment, and must leave no
	// process behind.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	env := &environment{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	err := dispatch(ctx, args, env)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		err = signalError{}
	}
	fmt.Fprintln(env.stderr, "gomut:", fault.Message(err))
	if env.jsonErrors != nil {
		failure := result.Failure{Code: fault.Code(err), Message: err.Error(), ExitCode: fault.ExitCode(err)}
		_ = failure.WriteJSON(env.jsonErrors) // The error has been shown, and the exit code is set either way.
	}
	return fault.ExitCode(err)
}

// signalError stands in for whatever failed after a signal, since the signal is its cause.
type signalError struct{}

func (signalError) Error() string { return "stopped by a signal" }
func (signalError) Unwrap() error { return context.Canceled }

func newParser(options ...kong.Option) *kong.Kong {
	return kong.Must(&grammar{}, append(options, kong.Name("gomut"), kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}),
		kong.ExplicitGroups(flagGroups()), kong.Vars{"formats": strings.Join(report.Formats(), ", ")})...)
}

// dispatch parses the command line and runs the command. The arguments after "--" are flags for go test, which kong never sees.
func dispatch(ctx context.Context, args []string, env *environment) error {
	if i := slices.Index(args, "--"); i >= 0 {
		args, env.testFlags = args[:i], args[i+1:]
	}
	if len(args) == 0 || args[0] == "help" {
		args = append(slices.Clone(args[min(len(args), 1):]), "--help")
	}
	parser := newParser(kong.Writers(env.stdout, env.stderr), kong.Bind(env), kong.BindTo(ctx, (*context.Context)(nil)))
	command, err := parser.Parse(args)
	if err != nil {
		return explainUsage(err, args)
	}
	return command.Run()
}

// BeforeResolve reads gomut.toml. Kong calls this hook after -C has changed the working directory, and before it fills in the
// flags that the command line leaves unset.
func (*grammar) BeforeResolve(ctx *kong.Context, env *environment) (err error) {
	if env.dir, err = os.Getwd(); err != nil {
		return err
	}
	file, err := config.Load(env.dir, os.Getenv("GOWORK"))
	if err != nil {
		return err
	}
	if len(env.testFlags) == 0 {
		env.testFlags = file.TestFlags
	}
	resolver, err := file.Resolver(ctx.Model)
	ctx.AddResolver(resolver)
	return err
}

// explainUsage adds advice to an error from the parser. If the unknown flag is one of go test, such as -race, the advice is to
// move it behind "--". Otherwise it points to --help.
func explainUsage(err error, args []string) error {
	if fault.HasCode(err) { // The error is about gomut.toml or a flag's value, and already says what to do.
		return err
	}
	for i, arg := range args {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		isUnknown := strings.Contains(err.Error(), "unknown flag --"+name) || !strings.HasPrefix(arg, "--") && strings.Contains(err.Error(), "unknown flag")
		if strings.HasPrefix(arg, "-") && name != "C" && gocmd.IsFlag(name) && isUnknown {
			whole := arg
			if gocmd.TakesValue(strings.TrimLeft(arg, "-")) && i+1 < len(args) {
				whole += " " + args[i+1]
			}
			return fault.Usage(result.CodeBadFlag, "%s is a flag of go test, and those go last, after --:\n\tgomut run ./... -- %s", arg, whole)
		}
	}
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && parse.Context != nil && parse.Context.Selected() != nil {
		return fault.Usage(result.CodeBadFlag, "%w\n'gomut %s --help' lists the flags", err, parse.Context.Selected().Name)
	}
	return fault.Usage(result.CodeBadFlag, "%w\n'gomut --help' lists the commands", err)
}
