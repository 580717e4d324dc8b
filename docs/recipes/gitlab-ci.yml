# Copy into .gitlab-ci.yml, or include it from there.
# First commit the file that `gomut baseline gomut.baseline` writes after a run. A change then fails only on gaps that are not in it.
.gomut:
  image: golang:1.27
  variables:
    GOMUT_RELEASE: latest # pin it: a store serves only the executable that wrote it
  before_script:
    - CGO_ENABLED=0 go install -trimpath "github.com/gomut/gomut/cmd/gomut@$GOMUT_RELEASE"
    - mkdir -p .gomut # GitLab caches only what is inside the project

mutation-changed-lines:
  extends: .gomut
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # --diff needs the merge base
  cache:
    key: gomut-mr-$CI_MERGE_REQUEST_IID
    paths: [.gomut/]
    when: always
  script:
    # A merged results pipeline checks out a merge with the target branch, and only there is the first variable set.
    # Comparing that merge with the second one would also judge what others have added to the target since.
    - >
      gomut run --diff "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" --store .gomut/store.db
      --diff-tests --baseline gomut.baseline --report text --report junit=mutation.xml
  artifacts:
    when: always
    reports:
      junit: mutation.xml

mutation-shard:
  extends: .gomut
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  parallel: 4
  cache:
    key: gomut-shard-$CI_NODE_INDEX
    paths: [.gomut/]
    when: always
  script:
    - >
      gomut run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --store .gomut/store.db
      --report "json=shards/$CI_NODE_INDEX.json"
  artifacts:
    paths: [shards/]

mutation-merge:
  extends: .gomut
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  needs: [mutation-shard] # waits for all four, and fetches their reports
  script:
    - >
      gomut merge shards/*.json --fail-under 80
      --report text --report json=mutation.json --report html=mutation.html
  artifacts:
    when: always
    paths: [mutation.json, mutation.html]
