# The image holds Go, gomut, and your module at /src with its dependencies downloaded.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: gomut-reports
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: gomut-shards
spec:
  completionMode: Indexed
  completions: 4 # the N of --shard below
  parallelism: 4
  backoffLimit: 4
  activeDeadlineSeconds: 7200
  podFailurePolicy:
    rules:
      # Wrong usage and failing tests are not cured by another try.
      - action: FailJob
        onExitCodes:
          operator: In
          values: [2, 3]
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: gomut
          image: registry.example.com/shop-tests:COMMIT
          workingDir: /src
          command: [sh, -ec]
          args:
            # Kubernetes counts from 0 and gomut from 1. It also reads $$ as one $.
            - |
              k=$$((JOB_COMPLETION_INDEX + 1))
              exec gomut run --shard "$k/4" --workers 2 --report "json=/reports/shard-$k.json"
          resources:
            requests:
              cpu: "2"
              memory: 4Gi
          volumeMounts:
            - name: reports
              mountPath: /reports
      volumes:
        - name: reports
          persistentVolumeClaim:
            claimName: gomut-reports
