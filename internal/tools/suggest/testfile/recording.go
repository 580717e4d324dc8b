package testfile

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"

	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// This file writes the callbacks whose calls a test checks.

// A recording names the variables in which a callback leaves what the executor keeps of its calls.
type recording struct {
	log       string               // logs the numbers, strings and booleans of each call, or counts the calls
	arguments map[int]keptArgument // by parameter
}

// A keptArgument names a parameter of a callback, and the variable that keeps its latest value or a list of all.
type keptArgument struct {
	parameter, variable string
	isList              bool
}

func (k keptArgument) statement() string {
	if k.isList {
		return fmt.Sprintf("%s = append(%[1]s, %s)", k.variable, k.parameter)
	}
	return k.variable + " = " + k.parameter
}

// recordingCallback declares a callback, and the variables in which it leaves what is checked of its calls.
func (w *script) recordingCallback(v *value, hint string) string {
	node, into := w.nodes[v], recording{arguments: map[int]keptArgument{}}
	if w.subjects[node] == executor.Calls {
		into.log = w.unique(w.logName(v, hint))
		w.names[node] = into.log
	}
	for _, i := range w.checkedParameters(v) {
		into.arguments[i] = w.keep(v, i)
		w.names[executor.ArgumentOf(node, i)] = into.arguments[i].variable
	}
	literal := w.callback(v, into, func(i int) string {
		return w.lower(&v.Items[i], w.TypeOfItem(v, i), contextOf(&v.Items[i], w.TypeOfItem(v, i)), "result")
	})
	switch {
	case into.log == "":
	case strings.Contains(literal, into.log+"++"):
		w.setup = append(w.setup, into.log+" := 0")
	default:
		w.setup = append(w.setup, "var "+into.log+" []string")
	}
	w.callbacks[node] = w.nameFor(hint, v)
	return w.declare(w.callbacks[node], w.named(w.Types[v.Type], literal, typed))
}

// logName returns a name for the variable that logs a callback's calls.
func (w *script) logName(callback *value, hint string) string {
	if name := w.suggestName(hint, callback.Type); len(name) > 1 {
		return name + "Calls"
	}
	return "calls"
}

// keep declares the variable in which a callback keeps what it receives for a parameter, as [executor.ArgumentOf] says.
func (w *script) keep(callback *value, index int) keptArgument {
	kept := keptArgument{parameter: "arg", variable: "received"}
	spelled := types.TypeString(w.signatureOf(callback).Params().At(index).Type(), w.qualify)
	if w.Types[callback.Type].CollectsArguments(index) {
		name := w.parameterName(callback, index)
		kept, spelled = keptArgument{parameter: name, variable: plural(name), isList: true}, "[]"+spelled
	}
	kept.parameter, kept.variable = w.unique(kept.parameter), w.unique(kept.variable)
	w.setup = append(w.setup, "var "+kept.variable+" "+spelled)
	return kept
}

// parameterName returns a name for a callback's parameter: the one that the function which takes the callback gives it, if any. The
// catalog's type cannot tell, since it stands for all signatures that differ only in their names.
func (w *script) parameterName(callback *value, index int) string {
	names := []string{"item"}
	if w.signatureOf(callback).Params().Len() == 2 {
		names = []string{"key", "value"} // So a loop over an iterator would name them.
	}
	if declared := w.declaredSignature(callback); declared != nil && len(declared.Params().At(index).Name()) > 1 {
		return declared.Params().At(index).Name()
	}
	return names[index%len(names)]
}

// declaredSignature returns a callback's signature as the function that takes it spells that, or nil if none takes it directly.
func (w *script) declaredSignature(callback *value) *types.Signature {
	for call := range w.nodes {
		for i := range call.Items {
			if &call.Items[i] == callback && call.Kind == executor.Call {
				declared, _ := w.Funcs[call.Func].DeclaredType(i).Underlying().(*types.Signature)
				return declared
			}
		}
	}
	return nil
}

var consonantAndY = regexp.MustCompile(`([^aeiou])y$`)

func plural(noun string) string {
	if strings.HasSuffix(noun, "s") {
		return noun + "List"
	}
	return consonantAndY.ReplaceAllString(noun, "${1}ie") + "s"
}
