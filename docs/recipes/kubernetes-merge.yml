# kubernetes.sh applies this once the Job of kubernetes-shards.yml is complete. This Job fails if the gate does.
apiVersion: batch/v1
kind: Job
metadata:
  name: gomut-merge
spec:
  backoffLimit: 0
  activeDeadlineSeconds: 600
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: gomut
          image: registry.example.com/shop-tests:COMMIT
          workingDir: /src
          command: [sh, -ec]
          args:
            - exec gomut merge /reports/shard-*.json --fail-under 80 --report text --report html=/reports/mutation.html
          volumeMounts:
            - name: reports
              mountPath: /reports
      volumes:
        - name: reports
          persistentVolumeClaim:
            claimName: gomut-reports
