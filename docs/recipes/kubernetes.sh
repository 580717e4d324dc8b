#!/bin/sh
# Runs the two Jobs that lie beside this file, prints the report, and exits as gomut merge did.
set -eu
cd "$(dirname "$0")"

# succeeded waits for a Job to end either way. Given one condition, kubectl wait would sit out its timeout on the other.
succeeded() {
	while :; do
		conditions=$(kubectl get job "$1" -o 'jsonpath={.status.conditions[?(@.status=="True")].type}') || exit 4
		case $conditions in
		*Complete*) return 0 ;;
		*Failed*) return 1 ;;
		esac
		sleep 5
	done
}

# A Job runs only once, and its template cannot be changed, so those of the last run must go.
kubectl delete job gomut-shards gomut-merge --ignore-not-found --cascade=foreground

kubectl apply -f kubernetes-shards.yml
if ! succeeded gomut-shards; then
	kubectl logs --selector job-name=gomut-shards --prefix --tail=50 || true
	exit 4
fi

kubectl apply -f kubernetes-merge.yml
if succeeded gomut-merge; then
	kubectl logs job/gomut-merge
	exit 0
fi
kubectl logs job/gomut-merge || true
code=$(kubectl get pods --selector job-name=gomut-merge -o 'jsonpath={.items[*].status.containerStatuses[*].state.terminated.exitCode}')
exit "${code:-4}"
