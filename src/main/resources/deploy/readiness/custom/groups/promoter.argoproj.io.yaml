# GitOps Promoter

# argoproj-labs/gitops-promoter, internal/types/conditions/conditions.go and internal/utils/utils.go: the controllers
# of these kinds end each round by setting Ready.
- kind: [ArgoCDCommitStatus, ChangeTransferPolicy, ClusterScmProvider, CommitStatus, GitCommitStatus, GitRepository,
    PromotionStrategy, PullRequest, ScmProvider, TimedCommitStatus, WebRequestCommitStatus]
  ready: condition=Ready
